"""TGATHER calls that are small enough to read: each form, and both element widths."""

import numpy as np

from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.launching.operator import Example
from vizkit.machine.chips import Chip


def _numbered(rows: int, cols: int, dtype: str) -> np.ndarray:
    """Each value is 100 times its row plus its column, so it can be followed by eye."""
    return (100 * np.arange(rows)[:, None] + np.arange(cols)).astype(dtype)


_CHIP = Chip(cores=1, ub_bytes=2048)
_STORES_ALL = "The kernel stores all of dst, with the part that nothing wrote."

EXAMPLES = (
    Example(
        "odd-columns",
        "P1010 keeps the odd columns of a padded tile and packs them into the first half of dst (key 1).",
        {"src": _numbered(2, 16, "float32"), "pattern": "P1010"},
        _CHIP,
        upstream_fault=_STORES_ALL,
    ),
    Example(
        "every-fourth",
        "P0100 keeps columns 2, 6, 10, ...; three quarters of the stored tile were never written (key 1).",
        {"src": _numbered(4, 16, "float16"), "pattern": "P0100"},
        _CHIP,
        upstream_fault=_STORES_ALL,
    ),
    Example(
        "lookup",
        "Flat indices become byte offsets in dst's own row, and Gather overwrites them with the values (key 2).",
        {"src": _numbered(4, 8, "float32"), "indices": TensorSpec((2, 8), "int32")},
        Chip(cores=1, ub_bytes=512),
    ),
    Example(
        "lookup-int16",
        "Offsets do not fit in a row of 2-byte data, so they go through tmp (key 2).",
        {"src": _numbered(2, 16, "int16"), "indices": TensorSpec((2, 16), "int32")},
        Chip(cores=1, ub_bytes=512),
    ),
    Example(
        "above-threshold",
        "Each row is compared with its own threshold into a bitmap, which picks the positions of the hits (key 3).",
        {"src": TensorSpec((3, 32), "float32"), "threshold": np.array([80, 50, 90], np.uint32), "cmp": "GT", "k": 8},
        _CHIP,
        upstream_fault="The Cast and the compare work in whole repeats, and run past their tiles to no effect.",
    ),
    Example(
        "equal-with-offset",
        "The positions of the 80s, numbered from 1000; the rest of each row keeps its zeros (key 3).",
        {"src": TensorSpec((2, 32), "int32"), "threshold": 80, "cmp": "EQ", "k": 8, "offset": 1000},
        _CHIP,
        upstream_fault="The compare works in whole repeats, and reads past its tile to no effect.",
    ),
)
