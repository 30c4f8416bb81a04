"""The library's documented formulas, where NumPy has no function for them."""

import math

import numpy as np

from vizkit.isa.lane_math import Compute


def widely(function: Compute) -> Compute:
    """Computed in float64 and rounded once, to the dtype of the first operand."""
    return lambda *lanes: function(*(each.astype(np.float64) for each in lanes)).astype(lanes[0].dtype)


def _lgamma(value: float) -> float:
    is_pole = value <= 0 and value.is_integer()
    return math.inf if is_pole else math.lgamma(value)


erf, erfc, lgamma = (np.vectorize(each, otypes=[float]) for each in (math.erf, math.erfc, _lgamma))


def sign(x: np.ndarray) -> np.ndarray:
    """NaN compares with nothing, so it gives 0."""
    return (x > 0).astype(np.int8) - (x < 0)


def frac(x: np.ndarray) -> np.ndarray:
    return x - np.trunc(x)


def fmod(dividend: np.ndarray, divisor: np.ndarray) -> np.ndarray:
    """In float32 at each step, as the library has it, so a large quotient loses bits."""
    x, y = dividend.astype(np.float32), divisor.astype(np.float32)
    return (x - np.trunc(x / y) * y).astype(dividend.dtype)


def power(base: np.ndarray, exponent: np.ndarray) -> np.ndarray:
    """An integer to a negative power is rounded towards zero."""
    if base.dtype.kind not in "iu":
        return widely(np.power)(base, exponent)
    raised = np.power(base.astype(np.int64), np.abs(exponent.astype(np.int64))).astype(base.dtype)
    return np.where((exponent < 0) & (np.abs(raised) != 1), base.dtype.type(0), raised)


def exp_by_series(level: int, x: np.ndarray) -> np.ndarray:
    """The whole part's exponential, times the fraction's Taylor series up to this power."""
    whole = np.floor(x)
    return np.exp(whole) * sum((x - whole) ** term / float(math.factorial(term)) for term in range(min(level, 20) + 1))


def axpy(dst: np.ndarray, src: np.ndarray, scalar: np.ndarray) -> np.ndarray:
    return dst + src * scalar


def sigmoid(x: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-x))


def stepwise_sigmoid(x: np.ndarray) -> np.ndarray:
    """The library's Exp, Adds and Div each round to the lane's dtype, and checks of half results rely on that."""
    return 1 / (1 + widely(np.exp)(-x))


def swish(x: np.ndarray, beta: np.ndarray | float = 1) -> np.ndarray:
    return x / (1 + np.exp(-beta * x))


def gelu(x: np.ndarray) -> np.ndarray:
    """The approximation with tanh."""
    return x * sigmoid(2 * math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))


def faster_gelu(x: np.ndarray) -> np.ndarray:
    return swish(x, 1.702)


def faster_gelu_v2(x: np.ndarray) -> np.ndarray:
    clipped = np.minimum(np.abs(0.7071 * x), 1.769)
    return x * (np.sign(x) * (0.5 - 0.1444 * (clipped - 1.769) ** 2) + 0.5)


def swiglu(x: np.ndarray, gate: np.ndarray, beta: np.ndarray) -> np.ndarray:
    return x * swish(gate, beta)


def geglu(x: np.ndarray, gate: np.ndarray) -> np.ndarray:
    return x * gelu(gate)


def reglu(x: np.ndarray, gate: np.ndarray) -> np.ndarray:
    return x * np.maximum(gate, 0)
