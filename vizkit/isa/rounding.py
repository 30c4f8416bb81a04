"""Converting between element types, exactly, in each of the hardware's rounding modes."""

import functools
from collections.abc import Callable

import ml_dtypes
import numpy as np

from vizkit.machine.dtypes import DType


def _away_if(step_out: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Callable[[np.ndarray], np.ndarray]:
    def to_whole(values: np.ndarray) -> np.ndarray:
        whole = np.trunc(values)
        return whole + np.copysign(step_out(whole, np.abs(values - whole)), values)

    return to_whole


TO_WHOLE: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "CAST_NONE": np.rint,
    "CAST_RINT": np.rint,
    "CAST_FLOOR": np.floor,
    "CAST_CEIL": np.ceil,
    "CAST_ROUND": _away_if(lambda whole, rest: rest >= 0.5),
    "CAST_TRUNC": np.trunc,
    "CAST_ODD": _away_if(lambda whole, rest: (rest > 0) & (whole % 2 == 0)),
}
# IEEE 754: the directed modes stop at the largest finite value on the side they round away from.
_OVERFLOWS_DOWN = {"CAST_NONE", "CAST_RINT", "CAST_ROUND", "CAST_FLOOR"}
_OVERFLOWS_UP = {"CAST_NONE", "CAST_RINT", "CAST_ROUND", "CAST_CEIL"}
_EXPONENT = np.uint64(0x7FF << 52)
_FAR_BEYOND = 2.0**200  # any element's range; it keeps the step of an infinity finite


def convert(values: np.ndarray, source: DType, target: DType, mode: str) -> np.ndarray:
    if not target.floating:
        return _saturate(values if not source.floating else TO_WHOLE[mode](values.astype(np.float64)), target)
    if source is target:  # float to float rounds to a whole number; adding zero turns -0 into +0
        return (TO_WHOLE[mode](values.astype(np.float64)) + 0.0).astype(target.numpy)
    if source.floating and (target.itemsize > source.itemsize or mode in ("CAST_NONE", "CAST_RINT")):
        return values.astype(np.float32, copy=False).astype(target.numpy, copy=False)
    return _to_float(_as_float64(values), target, mode)


def _as_float64(values: np.ndarray) -> np.ndarray:
    """Exact, or for a huge integer rounded to odd, so that rounding again gives what rounding once would."""
    if values.dtype.kind in "iu" and values.itemsize == 8:
        low = values & 0x7FF
        sticky = (values - low) | ((low != 0).astype(values.dtype) << 11)
        values = np.where(np.abs(values.astype(np.float64)) >= 2.0**53, sticky, values)
    return values.astype(np.float64)


def _to_float(values: np.ndarray, target: DType, mode: str) -> np.ndarray:
    smallest, largest, epsilon = _range(target)
    # The target's values near each one lie `step` apart. It is a power of two, so dividing by it is exact.
    power = (values.view(np.uint64) & _EXPONENT).view(np.float64)
    step = np.minimum(np.maximum(power, smallest), _FAR_BEYOND) * epsilon
    rounded = TO_WHOLE[mode](values / step) * step
    lowest = -np.inf if mode in _OVERFLOWS_DOWN else -largest
    highest = np.inf if mode in _OVERFLOWS_UP else largest
    if (lowest, highest) != (-np.inf, np.inf):
        rounded = np.where(np.isinf(values), values, np.clip(rounded, lowest, highest))
    return rounded.astype(target.numpy)


@functools.cache
def _range(target: DType) -> tuple[float, float, float]:
    info = ml_dtypes.finfo(target.numpy)
    return float(info.smallest_normal), float(info.max), float(info.eps)


def _saturate(whole: np.ndarray, target: DType) -> np.ndarray:
    limits = np.iinfo(target.numpy)
    result = np.where(whole == whole, whole, 0).astype(target.numpy)  # NaN gives 0
    result[whole >= limits.max] = limits.max
    result[whole <= limits.min] = limits.min
    return result
