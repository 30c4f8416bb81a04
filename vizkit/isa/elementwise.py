"""Arithmetic, lane by lane. NumPy rounds each result to the operand's type, as the vector unit does."""

from functools import partial
from typing import NamedTuple

import numpy as np

from vizkit.isa import lane_math
from vizkit.isa.addressing import Extent, select_lanes, simulated
from vizkit.isa.form import Form, Rules, defines
from vizkit.isa.lane_math import Compute, multiply_add, on_bits, relu, rounded_once
from vizkit.isa.layout import REPEAT
from vizkit.isa.vector import VectorForm
from vizkit.machine.dtypes import DTYPES, DType, int16

FLOATS = "float16 float32"
ARITHMETIC = f"{FLOATS} int16 int32"
TWO_OR_FOUR_BYTES = f"{FLOATS} bfloat16 int16 uint16 int32 uint32"
_INT8S, _INT64S, _UNSIGNED = "int8 uint8", "int64 uint64", "uint16 uint32"
_MOVED_ON_950 = f"{_INT8S} {_INT64S} float8_e4m3fn float8_e5m2 hifloat8"
_ABSENT_ON_310P = ("ShiftLeft", "ShiftRight", "Copy")


class Arithmetic(NamedTuple):
    sources: tuple[str, ...]
    has_scalar: bool
    compute: Compute
    on_a2: str
    adds_on_950: str = ""


def check_dtype(rules: Rules, dtype: DType, extent: Extent, on_a2: str, adds_on_950: str) -> None:
    """Report a dtype that the chip lacks, in this form of the instruction."""
    if rules.family == "310P" and rules.name in _ABSENT_ON_310P:
        rules.report(f"310P chips have no {rules.name}")
        return
    rules.takes(dtype, on_a2, adds_on_950)
    if not rules.problems and not isinstance(extent, int) and dtype.itemsize not in (2, 4):
        rules.report(f"{rules.name} takes {dtype} only in its count form; the repeat form takes 2- and 4-byte types")


_BINARY, _UNARY = ("src0", "src1"), ("src",)
_SUMMED = ARITHMETIC, f"bfloat16 {_INT8S} {_UNSIGNED} {_INT64S}"
_WITH_SCALAR = ARITHMETIC, f"bfloat16 {_INT8S} {_INT64S}"
_RECTIFIED = f"{FLOATS} int16", _INT64S
_BITWISE = "int16 uint16", f"{_INT8S} int32 uint32 {_INT64S}"
_SHIFTED = "int16 uint16 int32 uint32", f"{_INT8S} {_INT64S}"
ELEMENTWISE = {
    "Add": Arithmetic(_BINARY, False, np.add, *_SUMMED),
    "Sub": Arithmetic(_BINARY, False, np.subtract, *_SUMMED),
    "Mul": Arithmetic(_BINARY, False, np.multiply, ARITHMETIC, f"bfloat16 {_UNSIGNED} {_INT64S}"),
    "Div": Arithmetic(_BINARY, False, lane_math.divide, FLOATS, f"int16 int32 {_UNSIGNED} {_INT64S}"),
    "Max": Arithmetic(_BINARY, False, lane_math.maximum, *_SUMMED),
    "Min": Arithmetic(_BINARY, False, lane_math.minimum, *_SUMMED),
    "Adds": Arithmetic(_UNARY, True, np.add, *_WITH_SCALAR),
    "Muls": Arithmetic(_UNARY, True, np.multiply, ARITHMETIC, f"bfloat16 {_INT64S}"),
    "Maxs": Arithmetic(_UNARY, True, lane_math.maximum, *_WITH_SCALAR),
    "Mins": Arithmetic(_UNARY, True, lane_math.minimum, *_WITH_SCALAR),
    "Exp": Arithmetic(_UNARY, False, rounded_once(np.exp), FLOATS),
    "Ln": Arithmetic(_UNARY, False, rounded_once(np.log), FLOATS),
    "Sqrt": Arithmetic(_UNARY, False, rounded_once(np.sqrt), FLOATS),
    "Abs": Arithmetic(_UNARY, False, np.abs, FLOATS, "int8 int16 int32 int64"),
    "Relu": Arithmetic(_UNARY, False, relu, f"{FLOATS} int32", "int64"),
    "Rsqrt": Arithmetic(_UNARY, False, rounded_once(lambda lanes: 1 / np.sqrt(lanes)), FLOATS),
    "Reciprocal": Arithmetic(_UNARY, False, rounded_once(np.reciprocal), FLOATS, _INT64S),
    "LeakyRelu": Arithmetic(_UNARY, True, lane_math.leaky_relu, FLOATS),
    "AddRelu": Arithmetic(_BINARY, False, lambda left, right: relu(left + right), *_RECTIFIED),
    "SubRelu": Arithmetic(_BINARY, False, lambda left, right: relu(left - right), *_RECTIFIED),
    "And": Arithmetic(_BINARY, False, on_bits(np.bitwise_and), *_BITWISE),
    "Or": Arithmetic(_BINARY, False, on_bits(np.bitwise_or), *_BITWISE),
    "Not": Arithmetic(_UNARY, False, on_bits(np.invert), _BITWISE[0], f"{_BITWISE[1]} {FLOATS}"),
    "ShiftLeft": Arithmetic(_UNARY, True, lane_math.shift_left, *_SHIFTED),
    "ShiftRight": Arithmetic(_UNARY, True, lane_math.shift_right, *_SHIFTED),
    "Duplicate": Arithmetic((), True, lambda scalar: scalar, TWO_OR_FOUR_BYTES, f"bool {_MOVED_ON_950}"),
}


@defines(*ELEMENTWISE)
def _elementwise(
    rules: Rules, dtype_name: str, extent: Extent, round_en: bool = False, may_halve: bool = False
) -> Form:
    arithmetic, dtype = ELEMENTWISE[rules.name], DTYPES[dtype_name]
    compute = lane_math.shift_right_rounding if round_en else arithmetic.compute
    if may_halve and _runs_on_half_lanes(rules, dtype, extent):
        rules.report(
            f"{rules.name} on {dtype} acts as {rules.name} on int16 on {rules.family} chips, so count = {extent:,} "
            "covers half that many elements; to be portable, reinterpret the tensors as int16 and count those"
        )
        dtype = int16
    else:
        check_dtype(rules, dtype, extent, arithmetic.on_a2, arithmetic.adds_on_950)
    if round_en and rules.family == "950":
        rules.report("ShiftRight does not round on 950 chips; leave round_en off")
    roles = ("dst", *arithmetic.sources)
    lanes = select_lanes(rules, extent, dtype.itemsize, roles, block_bits=8 if arithmetic.sources == _BINARY else 16)
    return VectorForm(
        rules.name,
        params={"dtype": dtype_name, **lanes.params} | ({"round_en": True} if round_en else {}),
        operands=tuple(lanes.operand(at, role, "read" if at else "write", dtype) for at, role in enumerate(roles)),
        scalar=dtype if arithmetic.has_scalar else None,
        compute=on_bits(compute) if dtype_name == "bool" else compute,
        repeats=lanes.repeats,
        repeat_lanes=lanes.enabled.size,
    )


def _runs_on_half_lanes(rules: Rules, dtype: DType, extent: Extent) -> bool:
    """The count forms of And and Or accept 32-bit integers on A2 and A3, but still work on 16-bit lanes."""
    is_count_form = isinstance(extent, int)
    is_wide = dtype.name in ("int32", "uint32")
    return rules.family in ("A2", "A3") and is_count_form and is_wide


@defines("Copy")
def _copy(rules: Rules, dtype_name: str, extent: Extent, counts_each_repeat: bool = False) -> Form:
    """With `counts_each_repeat`, a counter-mode mask is the length of every repeat, which may pass 8 data blocks."""
    dtype = DTYPES[dtype_name]
    check_dtype(rules, dtype, extent, TWO_OR_FOUR_BYTES, _MOVED_ON_950)
    if isinstance(extent, int) and rules.family in ("A2", "A3"):
        rules.report(f"Copy has no count form on {rules.family} chips; give a mask and repeats, or use DataCopy")
    lanes = select_lanes(rules, extent, dtype.itemsize, ("dst", "src"), block_bits=16, repeat_bits=12)
    steps = lanes.repeats
    if counts_each_repeat:
        length = lanes.total
        repeats = simulated(rules, "repeat_times", rules.fit("repeat_times", lanes.params["repeat_times"], 8), length)
        lanes = lanes._replace(repeats=repeats, enabled=np.arange(length), total=repeats * length)
        steps = repeats * -(-length * dtype.itemsize // REPEAT)
    return VectorForm(
        "Copy",
        params={"dtype": dtype_name, **lanes.params},
        operands=(lanes.operand(0, "dst", "write", dtype), lanes.operand(1, "src", "read", dtype)),
        compute=np.copy,
        repeats=steps,
        repeat_lanes=lanes.enabled.size,
    )


def _add_product(dst: np.ndarray, left: np.ndarray, right: np.ndarray, fused: bool) -> np.ndarray:
    return multiply_add(left, right, dst, fused)


def _multiply_add_relu(dst: np.ndarray, factor: np.ndarray, addend: np.ndarray, fused: bool) -> np.ndarray:
    return relu(multiply_add(dst, factor, addend, fused))


# These read the destination too, so it is the first argument of each.
ACCUMULATING = {
    "Axpy": Arithmetic(_UNARY, True, _add_product, FLOATS, f"bfloat16 {_INT64S}"),
    "MulAddDst": Arithmetic(_BINARY, False, _add_product, FLOATS, _INT64S),
    "FusedMulAdd": Arithmetic(_BINARY, False, multiply_add, FLOATS, f"bfloat16 {_INT64S}"),
    "FusedMulAddRelu": Arithmetic(_BINARY, False, _multiply_add_relu, FLOATS, _INT64S),
}


@defines(*ACCUMULATING)
def _accumulating(rules: Rules, dtype_name: str, source_name: str, extent: Extent, may_overflow: bool = False) -> Form:
    """Axpy and MulAddDst may take float16 sources into a float32 destination.

    With `may_overflow` the product overflows on its own, except on a 950, whose multiply-add is fused.
    """
    arithmetic, dtype, source = ACCUMULATING[rules.name], DTYPES[dtype_name], DTYPES[source_name]
    check_dtype(rules, dtype, extent, arithmetic.on_a2, arithmetic.adds_on_950)
    roles = ("dst", *arithmetic.sources)
    lanes = select_lanes(rules, extent, dtype.itemsize, roles, block_bits=8 if arithmetic.sources == _BINARY else 16)
    sources = (lanes.operand(at, role, "read", source) for at, role in enumerate(arithmetic.sources, 1))
    return VectorForm(
        rules.name,
        params={"dtype": dtype_name, "src_dtype": source_name, **lanes.params},
        operands=(lanes.operand(0, "dst", "update", dtype), *sources),
        scalar=source if arithmetic.has_scalar else None,
        compute=partial(arithmetic.compute, fused=not may_overflow or rules.family == "950"),
        repeats=lanes.repeats,
        repeat_lanes=lanes.enabled.size,
    )
