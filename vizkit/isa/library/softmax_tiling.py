"""Which rows a call of the SoftMax family works on, and how many at a time, from its shape and its tiling struct."""

from typing import NamedTuple

from vizkit.isa.form import Operand, Rules
from vizkit.isa.layout import REPEAT, Bursts
from vizkit.isa.library.calls import Room, scratch
from vizkit.isa.library.rows import bounded, require_whole_blocks
from vizkit.machine.dtypes import DType

_BASIC_ROWS, _BASIC_COLUMNS, _BASIC_LIMIT = 8, 64, 2048


class Tiling(NamedTuple):
    src_m: int
    src_k: int
    src_size: int
    out_max_m: int
    out_max_k: int
    out_max_size: int
    split_m: int  # rows at a time
    split_k: int
    split_size: int
    reduce_m: int
    reduce_k: int  # lanes for each row's maximum or sum
    reduce_size: int
    range_m: int  # whole rounds
    tail_m: int
    tail_split_size: int
    tail_reduce_size: int


class ShapeInfo(NamedTuple):
    src_m: int
    src_k: int
    ori_src_m: int  # before padding
    ori_src_k: int


class Needs(NamedTuple):
    """What differs between the calls."""

    row_floats: int  # the scratch for each row of a round, in float32 elements
    block_lanes: int | None  # the reduce_k that its tensors have, if any holds a block for each row
    basic_block: bool = False
    checks_tiling: bool = True  # it makes its own if the one given is for another shape
    skips_padding_rows: bool = False  # in a tiling of its own


class Rounds(NamedTuple):
    rows: int
    columns: int
    real_columns: int  # the others are padding, which is left out of maxima and sums
    own_tiling: bool
    scratch: tuple[Operand, ...]


def rounds(rules: Rules, dtype: DType, room: Room, tiling: Tiling | None, shape: ShapeInfo, needs: Needs) -> Rounds:
    """`tiling` is None for a call that ignores the one that it is given."""
    rows, columns = bounded(rules, "src_m by src_k", shape.src_m, shape.src_k)
    require_whole_blocks(rules, "src_k", columns, dtype)
    if not rows * columns:
        rules.report("it has no shape: give it a SoftMaxShapeInfo whose src_m and src_k are above 0")
        return Rounds(0, 0, 0, False, ())
    if not (1 <= shape.ori_src_k <= shape.src_k and 0 <= shape.ori_src_m <= shape.src_m):
        rules.report(
            f"the shape before padding, {shape.ori_src_m:,} by {shape.ori_src_k:,}, "
            f"must be within src_m by src_k, {shape.src_m:,} by {shape.src_k:,}, and not empty"
        )
    row_bytes = 4 * needs.row_floats
    if tiling is not None and (tiling[:2] == shape[:2] or not needs.checks_tiling):
        _check_tiling(rules, tiling, shape, needs)
        own_tiling, at_once, has_tail = False, min(tiling.split_m, rows), tiling.tail_m > 0
        rows = min(tiling.range_m * tiling.split_m + tiling.tail_m, rows)
        least = at_once * row_bytes
    else:
        if needs.skips_padding_rows:
            if not shape.ori_src_m:
                rules.report("ori_src_m is 0, so the library divides by zero when it works out its tiling")
            rows = min(max(shape.ori_src_m, 0), rows)
        own_tiling, has_tail = True, rows % _BASIC_ROWS > 0
        at_once = min(max(Room(*room).nbytes // max(row_bytes, 1), 1), rows)
        if _BASIC_ROWS < at_once < rows:
            at_once -= at_once % _BASIC_ROWS
        least = row_bytes
    real_columns = min(max(shape.ori_src_k, 1), columns)
    if needs.basic_block:
        _check_basic_block(rules, dtype, shape, has_tail)
        real_columns = columns
    used = Bursts(at_once * row_bytes) if least else None
    return Rounds(rows, columns, real_columns, own_tiling, tuple(scratch(rules, room, least, used)))


def _check_tiling(rules: Rules, tiling: Tiling, shape: ShapeInfo, needs: Needs) -> None:
    """The library follows this tiling without a look at the rest of it."""
    columns, lanes = shape.src_k, needs.block_lanes or tiling.reduce_k
    called = f"{shape.src_m:,} by {columns:,}"
    if tiling.src_k != columns:
        rules.report(
            f"its tiling is for {tiling.src_m:,} by {tiling.src_k:,}, but it is called on {called}, "
            "and this form of the call does not work out a new one"
        )
        return
    covered = tiling.range_m * tiling.split_m + tiling.tail_m
    if not tiling.split_m or not tiling.range_m:
        rules.report(
            f"its tiling has split_m = {tiling.split_m:,} and range_m = {tiling.range_m:,}, so it has no whole round; "
            "the tiling function gives that when it is offered too little scratch for one row"
        )
    elif not max(shape.ori_src_m, 1) <= covered <= shape.src_m:
        rules.report(f"its tiling covers range_m * split_m + tail_m = {covered:,} rows, but it is called on {called}")
    elif tiling.reduce_k != lanes:
        rules.report(
            f"its tiling has reduce_k = {tiling.reduce_k}, but a data block of its maxima or sums has {lanes} lanes; "
            "the tiling was made for another dtype"
        )
    else:
        due = {
            "split_k": columns,
            "split_size": tiling.split_m * columns,
            "reduce_m": tiling.split_m,
            "reduce_size": tiling.split_m * lanes,
            "tail_split_size": tiling.tail_m * columns,
            "tail_reduce_size": tiling.tail_m * lanes,
        }
        for field, value in due.items():
            if getattr(tiling, field) != value:
                rules.report(f"its tiling has {field} = {getattr(tiling, field):,}, but {called} needs {value:,}")


def _check_basic_block(rules: Rules, dtype: DType, shape: ShapeInfo, has_tail: bool) -> None:
    fewest = REPEAT // dtype.itemsize
    if shape.src_k % _BASIC_COLUMNS or not fewest <= shape.src_k < _BASIC_LIMIT:
        rules.report(
            f"basic_block needs a src_k that is a multiple of 64, from {fewest} to 1,984, and it is {shape.src_k:,}"
        )
    elif shape.ori_src_k != shape.src_k:
        rules.report(f"basic_block counts the padding in: ori_src_k = {shape.ori_src_k:,} must be {shape.src_k:,}")
    if has_tail:
        rules.report("basic_block needs a multiple of 8 rows, or a tiling with tail_m = 0")
