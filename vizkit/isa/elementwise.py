"""Arithmetic, lane by lane. NumPy rounds each result to the operand's type, as the vector unit does."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vizkit.hardware.dtypes import DTYPES
from vizkit.isa.addressing import Extent, select_lanes
from vizkit.isa.form import Form, Rules, defines
from vizkit.isa.vector import VectorForm

FLOATS = "float16 float32"
ARITHMETIC = f"{FLOATS} int16 int32"
ARITHMETIC_950 = "bfloat16 int8 uint8 uint16 uint32 int64 uint64"
TWO_OR_FOUR_BYTES = f"{FLOATS} bfloat16 int16 uint16 int32 uint32"


def rounded_once(function: Callable[[np.ndarray], np.ndarray]) -> Callable[[np.ndarray], np.ndarray]:
    """The hardware promises no exact result for these, so compute widely and round once."""
    return lambda lanes: function(lanes.astype(np.float64)).astype(lanes.dtype)


def _divide(dividend: np.ndarray, divisor: np.ndarray) -> np.ndarray:
    if dividend.dtype.kind not in "iu":
        return dividend / divisor
    return (dividend - np.fmod(dividend, divisor)) // divisor  # towards zero


def _relu(lanes: np.ndarray) -> np.ndarray:
    return np.where(lanes <= 0, lanes.dtype.type(0), lanes)


class Arithmetic(NamedTuple):
    sources: tuple[str, ...]
    has_scalar: bool
    compute: Callable[..., np.ndarray]
    on_a2: str
    adds_on_950: str = ""


_BINARY, _UNARY = ("src0", "src1"), ("src",)
ELEMENTWISE = {
    "Add": Arithmetic(_BINARY, False, np.add, ARITHMETIC, ARITHMETIC_950),
    "Sub": Arithmetic(_BINARY, False, np.subtract, ARITHMETIC, ARITHMETIC_950),
    "Mul": Arithmetic(_BINARY, False, np.multiply, ARITHMETIC, ARITHMETIC_950),
    "Div": Arithmetic(_BINARY, False, _divide, FLOATS, "int16 uint16 int32 uint32 int64 uint64"),
    "Max": Arithmetic(_BINARY, False, np.maximum, ARITHMETIC, ARITHMETIC_950),
    "Min": Arithmetic(_BINARY, False, np.minimum, ARITHMETIC, ARITHMETIC_950),
    "Adds": Arithmetic(_UNARY, True, np.add, ARITHMETIC, ARITHMETIC_950),
    "Muls": Arithmetic(_UNARY, True, np.multiply, ARITHMETIC, ARITHMETIC_950),
    "Maxs": Arithmetic(_UNARY, True, np.maximum, ARITHMETIC, ARITHMETIC_950),
    "Mins": Arithmetic(_UNARY, True, np.minimum, ARITHMETIC, ARITHMETIC_950),
    "Exp": Arithmetic(_UNARY, False, rounded_once(np.exp), FLOATS),
    "Ln": Arithmetic(_UNARY, False, rounded_once(np.log), FLOATS),
    "Sqrt": Arithmetic(_UNARY, False, rounded_once(np.sqrt), FLOATS),
    "Abs": Arithmetic(_UNARY, False, np.abs, FLOATS, "int8 int16 int32 int64"),
    "Relu": Arithmetic(_UNARY, False, _relu, f"{FLOATS} int32", "int64"),
    "Duplicate": Arithmetic((), True, lambda scalar: scalar, TWO_OR_FOUR_BYTES, "int8 uint8 bool int64 uint64"),
}


@defines(*ELEMENTWISE)
def _elementwise(rules: Rules, dtype_name: str, extent: Extent) -> Form:
    arithmetic, dtype = ELEMENTWISE[rules.name], DTYPES[dtype_name]
    rules.takes(dtype, arithmetic.on_a2, arithmetic.adds_on_950)
    roles = ("dst", *arithmetic.sources)
    lanes = select_lanes(rules, extent, dtype.itemsize, roles, block_bits=8 if arithmetic.sources == _BINARY else 16)
    return VectorForm(
        rules.name,
        params={"dtype": dtype_name, **lanes.params},
        operands=tuple(lanes.operand(at, role, "read" if at else "write", dtype) for at, role in enumerate(roles)),
        scalar=dtype if arithmetic.has_scalar else None,
        compute=arithmetic.compute,
        repeats=lanes.repeats,
        repeat_lanes=lanes.enabled.size,
    )
