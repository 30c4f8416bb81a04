"""Reductions. A sum is a binary tree over neighbours, rounded to the operand's type at every level."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vizkit.hardware.dtypes import DTYPES
from vizkit.isa.addressing import Extent, packed, select_lanes
from vizkit.isa.elementwise import FLOATS
from vizkit.isa.form import Feed, Form, Operand, Place, Rules, defines
from vizkit.isa.layout import DATA_BLOCK, REPEAT
from vizkit.isa.memory import POISON, Mark
from vizkit.isa.vector import VectorForm

_INTEGERS = "int16 uint16 int32 uint32"


def _tree_sums(values: np.ndarray, numbers: np.ndarray, span: int) -> np.ndarray:
    """The sum of each run of `span` lane numbers that holds a lane. Masked lanes count as 0."""
    groups = numbers // span
    level = np.zeros((groups[-1] + 1) * span, values.dtype)
    level[numbers] = values
    while level.size > groups[-1] + 1:
        level = level[::2] + level[1::2]
    return level[np.unique(groups)]


def _extremes(name: str, values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Which lane holds each group's first maximum or minimum. A NaN beats any number."""
    firsts = np.flatnonzero(np.diff(groups, prepend=-1))
    best = (np.maximum if name.endswith("Max") else np.minimum).reduceat(values, firsts)
    wins = (values == best.repeat(np.diff(firsts, append=values.size))) | (values != values)
    return np.minimum.reduceat(np.where(wins, np.arange(values.size), values.size), firsts)


def _results(order: str, values: np.ndarray, indices: np.ndarray) -> np.ndarray:
    """An index is stored as raw unsigned bits."""
    if order == "ORDER_ONLY_VALUE":
        return values
    if order == "ORDER_ONLY_INDEX":
        return indices.astype(f"u{max(values.itemsize, 4)}").view(values.dtype)
    pair = values, indices.astype(f"u{values.itemsize}").view(values.dtype)
    return np.stack(pair if order == "ORDER_VALUE_INDEX" else pair[::-1], axis=1).ravel()


def _into_groups(groups: np.ndarray, lanes_each: int) -> list[Feed]:
    """Every lane of a group feeds each of that group's result lanes."""
    result = np.cumsum(np.diff(groups, prepend=-1) > 0) - 1
    each = np.arange(groups.size)
    return [Feed(1, (result[:, None] * lanes_each + np.arange(lanes_each)).ravel(), each.repeat(lanes_each))]


@defines(*(f"{scope}Reduce{what}" for scope in ("Whole", "Block") for what in ("Sum", "Max", "Min")), "PairReduceSum")
def _within_repeats(rules: Rules, dtype_name: str, extent: Extent, dst_stride: int, order: str) -> Form:
    """A result for each repeat, data block or pair. `dst_stride` counts whole repeats' worth of results."""
    dtype, whole = DTYPES[dtype_name], rules.name.startswith("Whole")
    rules.takes(dtype, FLOATS, _INTEGERS if whole else "")
    size, width = dtype.itemsize, REPEAT // dtype.itemsize
    span = width if whole else DATA_BLOCK // size if rules.name.startswith("Block") else 2
    lanes = select_lanes(rules, extent, size, ("src",), block_bits=16, repeat_bits=16)
    lanes_each = {"ORDER_ONLY_VALUE": 1, "ORDER_ONLY_INDEX": max(4 // size, 1)}.get(order, 2)
    per_repeat = width // span
    pitch = rules.fit("dst_rep_stride", dst_stride, 16) * per_repeat
    written = np.unique(lanes.numbers(width) // span)  # a group that the mask leaves empty writes nothing
    slots = written // per_repeat * pitch + written % per_repeat
    layout = packed(size * (slots[:, None] * lanes_each + np.arange(lanes_each)).ravel(), size)

    def compute(values: np.ndarray) -> np.ndarray:
        numbers = lanes.numbers(width)
        if rules.name.endswith("Sum"):
            return _tree_sums(values, numbers, span)
        best = _extremes(rules.name, values, numbers // span)
        return _results(order, values[best], numbers[best] % width)

    ordered = {"order": order} if whole and not rules.name.endswith("Sum") else {}
    alignment = min(per_repeat * lanes_each * size, DATA_BLOCK)
    return VectorForm(
        rules.name,
        params={"dtype": dtype_name, **lanes.params, "dst_rep_stride": dst_stride, **ordered},
        operands=(Operand("dst", "write", dtype, layout, alignment), lanes.operand(0, "src", "read", dtype)),
        compute=compute,
        wiring=lambda: _into_groups(lanes.numbers(width) // span, lanes_each),
        repeats=lanes.repeats,
    )


@dataclass(eq=False, kw_only=True)
class ReduceForm(VectorForm):
    """Leaves undefined bytes in every further operand that it writes."""

    via_scalar: bool = False  # the library ends it with the scalar unit storing the result

    def run(self, places: Sequence[Place], scalar: int) -> int:
        mark = super().run(places, scalar)
        for operand, place in zip(self.operands[1:], places[1:], strict=True):
            if operand.writes:
                data, marks = (np.full(operand.layout.nbytes, byte, np.uint8) for byte in (POISON, Mark.UNDEFINED))
                place.memory.write(operand.layout, place.address, data, marks)
        return mark


def _accumulates(name: str, family: str, extent: Extent) -> bool:
    """Whether repeats are added in order in a register, which the scalar unit then stores."""
    return name == "ReduceSum" and family in ("A2", "A3") and not isinstance(extent, tuple)


def uses_scratch(name: str, family: str, extent: Extent) -> bool:
    return family != "950" and not _accumulates(name, family, extent)


@defines("ReduceSum", "ReduceMax", "ReduceMin")
def _to_one(rules: Rules, dtype_name: str, extent: Extent, with_index: bool, dst_in_scratch: int | None) -> Form:
    """`dst_in_scratch` is how many bytes into the scratch the result lies, if they share a buffer."""
    dtype, summing = DTYPES[dtype_name], rules.name == "ReduceSum"
    rules.takes(dtype, FLOATS, "int64 uint64" if summing else f"{_INTEGERS} int64 uint64")
    size, width = dtype.itemsize, REPEAT // dtype.itemsize
    lanes = select_lanes(rules, extent, size, ("src",), repeat_bits=16, times_bits=31)
    lanes_each = 2 if with_index else 1
    results = size * np.arange(lanes_each if lanes.total else 0)
    operands = [
        Operand("dst", "write", dtype, packed(results, size), lanes_each * size),
        lanes.operand(0, "src", "read", dtype),
    ]
    direct = not lanes.total or rules.family == "950" or (with_index and lanes.repeats == 1)
    if uses_scratch(rules.name, rules.family, extent):
        partial = size * np.arange(0 if direct else lanes.repeats * (1 if summing else 2))
        if dst_in_scratch is not None:
            partial = np.setdiff1d(partial, dst_in_scratch + results)
        operands.append(Operand("shared_tmp_buffer", "write", dtype, packed(partial, size)))

    def compute(values: np.ndarray) -> np.ndarray:
        numbers = lanes.numbers(width)
        if _accumulates(rules.name, rules.family, extent):
            return np.add.accumulate(_tree_sums(values, numbers, width), dtype=values.dtype)[-1:]
        if summing:
            return _tree_sums(values, numbers, width << (lanes.repeats - 1).bit_length())
        best = _extremes(rules.name, values, np.zeros(values.size, int))
        return _results("ORDER_VALUE_INDEX" if with_index else "ORDER_ONLY_VALUE", values[best], numbers[best])

    return ReduceForm(
        rules.name,
        params={"dtype": dtype_name, **lanes.params} | ({} if summing else {"cal_index": with_index}),
        operands=tuple(operands),
        compute=compute,
        wiring=lambda: _into_groups(np.zeros(lanes.total, int), lanes_each),
        repeats=lanes.repeats,
        via_scalar=not direct and (not summing or len(operands) == 2 or lanes.repeats <= width),
    )
