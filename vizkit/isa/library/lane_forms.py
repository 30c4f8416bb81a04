"""The forms of the library's lane-by-lane calls, with a builder for each kind of signature."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

import numpy as np

from vizkit.isa import lane_math
from vizkit.isa.addressing import MAX_LANES
from vizkit.isa.declaration import INSTRUCTIONS
from vizkit.isa.form import Form, Operand, Rules
from vizkit.isa.lane_math import Compute
from vizkit.isa.layout import REPEAT, Bursts, up32
from vizkit.isa.library import functions
from vizkit.isa.library.calls import WHOLE_MASK, LibraryForm, Room, scratch, spoiled
from vizkit.isa.parts import Use
from vizkit.machine.dtypes import DTYPES, DType

_PIECE_LANES = 32  # the library cuts its scratch into pieces that are multiples of this
_NO_ROOM = Room(0, False)
_Config = Annotated[tuple[bool], "is_reuse_source"]


@dataclass(frozen=True)
class Pieces:
    """How the A2's library uses scratch. It cuts it into equal pieces, and works through as many lanes as one holds."""

    count: int = 0
    least_repeats: int = 0  # the documented minimum, in units of 256 bytes
    lane_bytes: int = 4  # most calls work in float32
    packed: bool = False  # the pieces are only as long as the lanes need
    head: int = 0  # bytes of constants in front

    def operands(self, rules: Rules, room: Room, lanes: int) -> tuple[Operand, ...]:
        if not self.count:
            return ()
        held = max(room.nbytes - self.head, 0) // self.lane_bytes // self.count // _PIECE_LANES * _PIECE_LANES
        length = self.lane_bytes * min(lanes, max(held, _PIECE_LANES))
        pitch = up32(length) if self.packed or not held else held * self.lane_bytes
        used = Bursts(self.head + length, self.count, pitch)
        if pitch < used.length:
            used = Bursts(used.high)
        works_from = self.head + self.count * _PIECE_LANES * self.lane_bytes
        return scratch(rules, room, self.least_repeats * REPEAT, used, works_from)


NONE = Pieces()


@dataclass(frozen=True)
class Method:
    """What a call computes, and how the A2's library goes about it."""

    compute: Compute
    half: Pieces = NONE  # for 2-byte lanes
    single: Pieces = NONE
    reusing: Pieces | None = None  # for float32 with isReuseSource, where the source stands in for one piece
    rereads: str = ""  # the sources that it reads again after it first writes dst
    half_rereads: bool = False  # most calls work on copies of 2-byte lanes
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ("V",)
    scalar: DType | None = None  # where the scalar's dtype is not the sources'


def _form(
    method: Method,
    rules: Rules,
    dtype_name: str,
    room: Room,
    count: int,
    is_reuse_source: bool = False,
    *,
    source_name: str = "",
    scalars: tuple[str, ...] = (),
) -> LibraryForm:
    """`scalars` names the sources that were given as numbers."""
    dtype, source, uses = DTYPES[dtype_name], DTYPES[source_name or dtype_name], INSTRUCTIONS[rules.name].operands
    rules.takes(dtype)
    lanes = min(rules.fit("count", count, 32), MAX_LANES)
    dst = Operand("dst", "update" if uses["dst"] is Use.UPDATED else "write", dtype, Bursts(lanes * dtype.itemsize))
    roles = [role for role, use in uses.items() if use is Use.SOURCE and role not in scalars]
    sources = [Operand(role, "read", source, Bursts(lanes * source.itemsize)) for role in roles]
    form = partial(
        LibraryForm,
        rules.name,
        params={"dtype": dtype_name, "count": count},
        scalar=(method.scalar or source) if Use.SCALAR in uses.values() or scalars else None,
        compute=method.compute,
    )
    if rules.family == "950":  # whose library works in registers
        return form(operands=(dst, *sources), mask_left=None)
    room, is_half = Room(*room), source.itemsize == 2
    if is_reuse_source and method.reusing and not is_half:
        spent = (*method.reusing.operands(rules, room, lanes), spoiled(sources[0]))
    else:
        spent = (method.half if is_half else method.single).operands(rules, room, lanes)
    return form(
        operands=(dst, *sources, *spent),
        before=method.before,
        after=method.after,
        mask_left=WHOLE_MASK,
        rereads=tuple(method.rereads.split()) if method.half_rereads or not is_half else (),
    )


def ordinary(method: Method, rules: Rules, dtype_name: str, room: Room, count: int, is_reuse_source: bool) -> Form:
    return _form(method, rules, dtype_name, room, count, is_reuse_source)


def without_scratch(method: Method, rules: Rules, dtype_name: str, count: int, is_reuse_source: bool) -> Form:
    return _form(method, rules, dtype_name, _NO_ROOM, count)


def gelu(
    method: Method, rules: Rules, dtype_name: str, room: Room, count: int, high_precision: bool, high_performance: bool
) -> Form:
    """With high precision, float16 is widened into one more piece."""
    if high_precision:
        method = replace(method, half=replace(method.single, count=method.single.count + 1))
    return _form(method, rules, dtype_name, room, count)


def exp(
    method: Method,
    rules: Rules,
    dtype_name: str,
    room: Room,
    count: int,
    taylor_expand_level: int,
    is_reuse_source: bool,
) -> Form:
    """Level 0 is the basic Exp."""
    if level := rules.fit("taylor_expand_level", taylor_expand_level, 8):
        method = replace(method, compute=functions.widely(partial(functions.exp_by_series, level)))
    else:
        method = Method(method.compute, after=())
    form = _form(method, rules, dtype_name, room, count, is_reuse_source)
    form.params["taylor_expand_level"] = taylor_expand_level
    return form


def axpy(
    method: Method, rules: Rules, dtype_name: str, source_name: str, room: Room, count: int, is_reuse_source: bool
) -> Form:
    if dtype_name != source_name:  # only src needs widening
        method = replace(method, half=replace(method.half, count=1))
    return _form(method, rules, dtype_name, room, count, source_name=source_name)


def power(
    method: Method,
    rules: Rules,
    dtype_name: str,
    base_is_scalar: bool,
    exponent_is_scalar: bool,
    room: Room,
    count: int,
    is_reuse_source: bool,
) -> Form:
    """A scalar is spread over one more piece of scratch. For integers, the scalar unit decides when to stop."""
    scalars = ("src0",) if base_is_scalar else ("src1",) if exponent_is_scalar else ()
    single = method.single
    if dtype_name == "int32":
        single, method = Pieces(6, 6), replace(method, before=(*method.before, "V_S"))
    single = replace(single, count=single.count + len(scalars), least_repeats=single.least_repeats + len(scalars))
    compute = (lambda exponent, base: functions.power(base, exponent)) if base_is_scalar else functions.power
    return _form(replace(method, single=single, compute=compute), rules, dtype_name, room, count, scalars=scalars)


def rint(method: Method, rules: Rules, dtype_name: str, room: Room, count: int, config: _Config) -> Form:
    return _form(method, rules, dtype_name, room, count)


def clamp(
    method: Method,
    rules: Rules,
    dtype_name: str,
    min_is_scalar: bool,
    max_bits: int | None,
    count: int,
    config: _Config,
) -> Form:
    def compute(lanes: np.ndarray, *bounds: np.ndarray) -> np.ndarray:
        """The event's scalar comes after the tensors."""
        if max_bits is not None:
            low, high = bounds[0], DTYPES[dtype_name].lane(max_bits)
        else:
            low, high = reversed(bounds) if min_is_scalar else bounds
        return lane_math.minimum(lane_math.maximum(lanes, low), high)

    scalars = (*(["min"] if min_is_scalar else []), *(["max"] if max_bits is not None else []))
    form = _form(replace(method, compute=compute), rules, dtype_name, _NO_ROOM, count, scalars=scalars)
    if not min_is_scalar:
        form.scalar = None
    if max_bits is not None:
        form.params["max"] = DTYPES[dtype_name].from_bits(max_bits)
    return form
