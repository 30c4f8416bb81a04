"""What the vector unit computes in one lane, where that is not simply NumPy's function of the same name."""

from collections.abc import Callable

import numpy as np

Compute = Callable[..., np.ndarray]


def rounded_once(function: Compute) -> Compute:
    """The hardware promises no exact result for these, so compute widely and round once."""
    return lambda lanes: function(lanes.astype(np.float64)).astype(lanes.dtype)


def on_bits(function: Compute) -> Compute:
    return lambda *lanes: function(*(each.view(f"u{each.itemsize}") for each in lanes))


def divide(dividend: np.ndarray, divisor: np.ndarray) -> np.ndarray:
    if dividend.dtype.kind not in "iu":
        return dividend / divisor
    return (dividend - np.fmod(dividend, divisor)) // divisor  # towards zero


def maximum(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """+0 is larger than -0. NumPy's choice between the two depends on their order."""
    return _settle_ties(np.maximum(left, right), left, right, np.bitwise_and)


def minimum(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return _settle_ties(np.minimum(left, right), left, right, np.bitwise_or)


def _settle_ties(result: np.ndarray, left: np.ndarray, right: np.ndarray, merge: Compute) -> np.ndarray:
    """Equal lanes can differ only in a zero's sign bit, so merging their bits decides that sign."""
    if result.dtype.kind in "iub" or result.all():
        return result
    return np.where(left == right, on_bits(merge)(left, right).view(result.dtype), result)


def relu(lanes: np.ndarray) -> np.ndarray:
    return np.where(lanes <= 0, lanes.dtype.type(0), lanes)


def leaky_relu(lanes: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """The sign bit decides, so -0 is multiplied too."""
    return np.where(np.signbit(lanes), lanes * slope, lanes)


def shift_left(lanes: np.ndarray, by: np.ndarray) -> np.ndarray:
    """A signed lane keeps its sign bit, unless it is shifted by more than its width."""
    shifted = on_bits(np.left_shift)(lanes, by)
    if lanes.dtype.kind != "i" or by[0] > 8 * lanes.itemsize:
        return shifted
    limits = np.iinfo(lanes.dtype)
    return shifted.view(lanes.dtype) & limits.max | lanes & limits.min


def shift_right(lanes: np.ndarray, by: np.ndarray) -> np.ndarray:
    return lanes >> by if lanes.dtype.kind == "i" else on_bits(np.right_shift)(lanes, by)


def shift_right_rounding(lanes: np.ndarray, by: np.ndarray) -> np.ndarray:
    """Adds the last bit shifted out, in signed types."""
    shifted = shift_right(lanes, by)
    return shifted + (lanes >> by - 1 & 1) if lanes.dtype.kind == "i" and by[0] > 0 else shifted


def multiply_add(left: np.ndarray, right: np.ndarray, addend: np.ndarray, fused: bool) -> np.ndarray:
    """Unless it is fused, a product too large for the result's type is infinite before anything is added."""
    if addend.dtype.kind in "iub":
        return (left * right + addend).astype(addend.dtype)
    product = left.astype(np.float64) * right.astype(np.float64)
    if not fused:
        narrow = product.astype(addend.dtype)
        product = np.where(np.isinf(narrow), narrow.astype(np.float64), product)
    return (product + addend.astype(np.float64)).astype(addend.dtype)
