"""scatter_elements calls that are small enough to read. Together they reach every path, reduction and dtype."""

from typing import Any

import numpy as np

from vizkit.inputs.dtype_text import parse_dtype
from vizkit.inputs.samples import as_array
from vizkit.launching.operator import Example
from vizkit.machine.chips import Chip


def _call(
    shape: tuple[int, ...], dtype: str, indices: Any, index_dtype: str = "int32", **attributes: Any
) -> dict[str, Any]:
    """var counts up from 0 and updates from 51, so that each number in a result can be followed by eye."""
    positions, stored = np.array(indices, index_dtype), parse_dtype(dtype).numpy
    return {
        "var": as_array(np.arange(np.prod(shape)).reshape(shape).astype(stored)),
        "indices": as_array(positions),
        "updates": as_array((51 + np.arange(positions.size)).reshape(positions.shape).astype(stored)),
        "axis": -1,
        **attributes,
    }


# These chips need the toy granule: upstream's tiler takes no UB under 20,480 bytes.
_ROOMY, _TIGHT = Chip(cores=2, ub_bytes=1024), Chip(cores=2, ub_bytes=288)

EXAMPLES = (
    Example(
        "small",
        "Two cores take two rows each. Row 1 names column 2 twice, and the last update wins (small path).",
        _call((4, 6), "float32", [[4, 0, 1], [2, 5, 2], [3, 1, 0], [5, 4, 3]], granule=1024),
        _ROOMY,
    ),
    Example(
        "collisions",
        "Updates that name one slot are added in order, in a float32 copy of the float16 row (small path).",
        _call((2, 5), "float16", [[1, 3, 1, 1], [0, 4, 4, 2]], reduction="add", granule=1024),
        _ROOMY,
    ),
    Example(
        "mean",
        "A counter for each slot gives the divisor. Old values are left out, and integers round down (small path).",
        _call((2, 4), "int8", [[1, 3, 1], [2, 0, 0]], reduction="mean", include_self=False, granule=1024),
        _ROOMY,
    ),
    Example(
        "swapped-axis",
        "Along axis 0, with negative indices: the host wraps them and swaps the axes first (small path).",
        _call((3, 4), "bfloat16", [[1, 0, -1, 2], [0, -2, 0, 2]], axis=0, wrap_negative=True, granule=1024),
        _ROOMY,
    ),
    Example(
        "rows",
        "A row outgrows UB, so it is cut into two tiles, and each scans all the row's indices (rows path).",
        _call((3, 16), "int32", [[13, 2, 13, 7], [0, 15, 9, 4], [11, 11, 5, 14]], reduction="max", granule=144),
        Chip(cores=2, ub_bytes=256),
    ),
    Example(
        "chunks",
        "Ten int64 indices a row outgrow UB, so they come in chunks, each cast to int32 (rows path).",
        _call(
            (2, 6),
            "uint8",
            [[0, 5, 2, 2, 4, 0, 5, 3, 2, 4], [1, 1, 3, 0, 5, 3, 1, 0, 5, 2]],
            "int64",
            reduction="min",
            include_self=False,
            granule=160,
        ),
        _TIGHT,
    ),
    Example(
        "pieces",
        "Two cores share one row. Both read every index, and keep those in their own half (pieces path).",
        _call((37,), "float32", [30, 2, 19, 2, 36, 18], reduction="mul", granule=256),
        Chip(cores=2, ub_bytes=384),
    ),
)
