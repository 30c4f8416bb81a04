"""What the SoftMax family computes, in float32.

Each function takes its sources by role, as matrices, and the number of real columns. It returns its results by role.
A maximum or a sum has one column, or a data block of them.
"""

import numpy as np

from vizkit.isa.lane_math import rounded_once
from vizkit.isa.library.rows import tree_sums

Results = dict[str, np.ndarray]
_FLOATS_IN_BLOCK = 8
_exp, _log10 = rounded_once(np.exp), rounded_once(np.log10)


def widened(blocks: np.ndarray, columns: int) -> np.ndarray:
    """The library uses a row's block again and again, so lanes of it that differ show in the result."""
    return blocks if blocks.shape[1] == columns else blocks[:, np.arange(columns) % blocks.shape[1]]


def _row_max(matrix: np.ndarray, real: int) -> np.ndarray:
    return matrix[:, :real].max(axis=1, keepdims=True)


def _row_sum(matrix: np.ndarray, real: int) -> np.ndarray:
    return tree_sums(matrix[:, :real])[:, None]


def _along(blocks: np.ndarray, src: np.ndarray) -> np.ndarray:
    return blocks if blocks.shape[1] == 1 else widened(blocks[:, :_FLOATS_IN_BLOCK], src.shape[1])


def flash_v2(real: int, src: np.ndarray) -> Results:
    highest = _row_max(src, real)
    powers = _exp(src - highest)
    return {"dst": powers, "sum": _row_sum(powers, real), "max": highest}


def flash_v2_update(real: int, src: np.ndarray, in_sum: np.ndarray, in_max: np.ndarray) -> Results:
    own_highest = _row_max(src, real)
    highest = np.maximum(in_max, own_highest)
    powers, shrink = _exp(src - _along(highest, src)), _exp(in_max - highest)
    total = shrink * in_sum + _row_sum(powers, real)
    return {"dst": powers, "sum": total, "max": highest, "exp_max": shrink, "reduce_max": own_highest}


def softmax(real: int, src: np.ndarray) -> Results:
    results = flash_v2(real, src)
    return results | {"dst": results["dst"] / results["sum"]}


def log_softmax(real: int, src: np.ndarray) -> Results:
    results = softmax(real, src)
    return results | {"dst": _log10(results["dst"])}


def flash_update(real: int, src: np.ndarray, in_sum: np.ndarray, in_max: np.ndarray) -> Results:
    results = flash_v2_update(real, src, in_sum, in_max)
    total = results["sum"]
    return results | {"dst": results["dst"] / _along(total, src), "exp_max": results["exp_max"] * in_sum / total}


def simple_softmax(real: int, src: np.ndarray, in_sum: np.ndarray, in_max: np.ndarray) -> Results:
    return {"dst": _exp(src - _along(in_max, src)) / _along(in_sum, src)}


def grad_front(real: int, grad: np.ndarray, src: np.ndarray) -> Results:
    return {"dst": _row_sum(grad * src, real)}


def grad(real: int, grad: np.ndarray, src: np.ndarray) -> Results:
    return {"dst": (grad - _row_sum(grad * src, real)) * src}
