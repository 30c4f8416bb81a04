"""segsum calls that are small enough to read. Together they reach both keys and every dtype."""

import numpy as np

from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.launching.operator import Example
from vizkit.machine.chips import Chip

# Each value is its own position times -0.1, so a sum can be checked by eye.
_COUNTING = (np.arange(8, dtype=np.float32) / -10).reshape(1, 2, 4)
_COUNTING.flags.writeable = False

EXAMPLES = (
    Example(
        "triangle",
        "Two cores each turn 4 values into a 4 x 4 triangle, a row at a time (key 1001).",
        {"x": _COUNTING},
        Chip(cores=2, ub_bytes=512),
    ),
    Example(
        "side-by-side",
        "Seven batches on four cores: two share each UB row, and one strided copy stores both (key 1001).",
        {"x": TensorSpec((1, 7, 5), "float32")},
        Chip(cores=4, ub_bytes=1024),
    ),
    Example(
        "padded-bfloat16",
        "Rows of 9 are padded to 16 in UB, summed in float32 and rounded once (key 1001).",
        {"x": TensorSpec((1, 3, 9), "bfloat16")},
        Chip(cores=2, ub_bytes=1024),
    ),
    Example(
        "square-tiles",
        "A row of 16 outgrows a tiny UB, so y is cut into squares on, above and below the diagonal (key 1000).",
        {"x": TensorSpec((1, 2, 16), "float32")},
        Chip(cores=2, ub_bytes=512),
    ),
    Example(
        "ragged-float16",
        "20 is no multiple of the tile's side, 16: upstream reads past the end of x, to no effect (key 1000).",
        {"x": TensorSpec((1, 1, 20), "float16")},
        Chip(cores=2, ub_bytes=640),
        upstream_fault="A load reads past the end of x. The extra values are never used.",
    ),
)
