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


def _leaky_relu(lanes: np.ndarray, slope: np.ndarray) -> np.ndarray:
    return np.where(lanes < 0, lanes * slope, lanes)


def _on_bits(function: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    return lambda *lanes: function(*(each.view(f"u{each.itemsize}") for each in lanes))


def _shift_left(lanes: np.ndarray, by: np.ndarray) -> np.ndarray:
    """A signed lane keeps its sign bit."""
    shifted = _on_bits(np.left_shift)(lanes, by)
    if lanes.dtype.kind != "i":
        return shifted
    limits = np.iinfo(lanes.dtype)
    return shifted.view(lanes.dtype) & limits.max | lanes & limits.min


def _shift_right(lanes: np.ndarray, by: np.ndarray) -> np.ndarray:
    return lanes >> by if lanes.dtype.kind == "i" else _on_bits(np.right_shift)(lanes, by)


def _shift_right_rounding(lanes: np.ndarray, by: np.ndarray) -> np.ndarray:
    """Adds the last bit shifted out, in signed types."""
    shifted = _shift_right(lanes, by)
    return shifted + (lanes >> by - 1 & 1) if lanes.dtype.kind == "i" and by[0] > 0 else shifted


def _multiply_add(left: np.ndarray, right: np.ndarray, addend: np.ndarray) -> np.ndarray:
    if addend.dtype.kind in "iub":
        return (left * right + addend).astype(addend.dtype)
    wide = left.astype(np.float64) * right.astype(np.float64) + addend.astype(np.float64)
    return wide.astype(addend.dtype)


class Arithmetic(NamedTuple):
    sources: tuple[str, ...]
    has_scalar: bool
    compute: Callable[..., np.ndarray]
    on_a2: str
    adds_on_950: str = ""


_BINARY, _UNARY = ("src0", "src1"), ("src",)
_BITWISE = "int16 uint16", "int8 uint8 int32 uint32 int64 uint64"
_FUSED_950 = "bfloat16 int64 uint64"
_SHIFTED = "int16 uint16 int32 uint32", "int8 uint8 int64 uint64"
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
    "Rsqrt": Arithmetic(_UNARY, False, rounded_once(lambda lanes: 1 / np.sqrt(lanes)), FLOATS),
    "Reciprocal": Arithmetic(_UNARY, False, rounded_once(np.reciprocal), FLOATS, "int64 uint64"),
    "LeakyRelu": Arithmetic(_UNARY, True, _leaky_relu, FLOATS),
    "AddRelu": Arithmetic(_BINARY, False, lambda left, right: _relu(left + right), f"{FLOATS} int16", "int64 uint64"),
    "SubRelu": Arithmetic(_BINARY, False, lambda left, right: _relu(left - right), f"{FLOATS} int16", "int64 uint64"),
    "And": Arithmetic(_BINARY, False, _on_bits(np.bitwise_and), *_BITWISE),
    "Or": Arithmetic(_BINARY, False, _on_bits(np.bitwise_or), *_BITWISE),
    "Not": Arithmetic(_UNARY, False, _on_bits(np.invert), _BITWISE[0], f"{_BITWISE[1]} {FLOATS}"),
    "ShiftLeft": Arithmetic(_UNARY, True, _shift_left, *_SHIFTED),
    "ShiftRight": Arithmetic(_UNARY, True, _shift_right, *_SHIFTED),
    "Copy": Arithmetic(_UNARY, False, np.copy, TWO_OR_FOUR_BYTES, "int8 uint8 int64 uint64"),
    "Duplicate": Arithmetic((), True, lambda scalar: scalar, TWO_OR_FOUR_BYTES, "int8 uint8 bool int64 uint64"),
}


@defines(*ELEMENTWISE)
def _elementwise(rules: Rules, dtype_name: str, extent: Extent, round_en: bool = False) -> Form:
    arithmetic, dtype = ELEMENTWISE[rules.name], DTYPES[dtype_name]
    compute = _shift_right_rounding if round_en else arithmetic.compute
    rules.takes(dtype, arithmetic.on_a2, arithmetic.adds_on_950)
    roles = ("dst", *arithmetic.sources)
    block_bits, repeat_bits = 8 if arithmetic.sources == _BINARY else 16, 12 if rules.name == "Copy" else 8
    lanes = select_lanes(rules, extent, dtype.itemsize, roles, block_bits, repeat_bits)
    return VectorForm(
        rules.name,
        params={"dtype": dtype_name, **lanes.params} | ({"round_en": True} if round_en else {}),
        operands=tuple(lanes.operand(at, role, "read" if at else "write", dtype) for at, role in enumerate(roles)),
        scalar=dtype if arithmetic.has_scalar else None,
        compute=_on_bits(compute) if dtype_name == "bool" else compute,
        repeats=lanes.repeats,
        repeat_lanes=lanes.enabled.size,
    )


# These read the destination too, so it is the first argument of each.
ACCUMULATING = {
    "Axpy": Arithmetic(_UNARY, True, lambda dst, src, scalar: _multiply_add(src, scalar, dst), FLOATS, _FUSED_950),
    "MulAddDst": Arithmetic(_BINARY, False, lambda dst, a, b: _multiply_add(a, b, dst), FLOATS, "int64 uint64"),
    "FusedMulAdd": Arithmetic(_BINARY, False, _multiply_add, FLOATS, _FUSED_950),
    "FusedMulAddRelu": Arithmetic(_BINARY, False, lambda *lanes: _relu(_multiply_add(*lanes)), FLOATS, "int64 uint64"),
}


@defines(*ACCUMULATING)
def _accumulating(rules: Rules, dtype_name: str, source_name: str, extent: Extent) -> Form:
    """Axpy and MulAddDst may take float16 sources into a float32 destination."""
    arithmetic, dtype, source = ACCUMULATING[rules.name], DTYPES[dtype_name], DTYPES[source_name]
    rules.takes(dtype, arithmetic.on_a2, arithmetic.adds_on_950)
    roles = ("dst", *arithmetic.sources)
    lanes = select_lanes(rules, extent, dtype.itemsize, roles, block_bits=8 if arithmetic.sources == _BINARY else 16)
    sources = (lanes.operand(at, role, "read", source) for at, role in enumerate(arithmetic.sources, 1))
    return VectorForm(
        rules.name,
        params={"dtype": dtype_name, "src_dtype": source_name, **lanes.params},
        operands=(lanes.operand(0, "dst", "update", dtype), *sources),
        scalar=source if arithmetic.has_scalar else None,
        compute=arithmetic.compute,
        repeats=lanes.repeats,
        repeat_lanes=lanes.enabled.size,
    )
