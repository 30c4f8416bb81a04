"""The reductions by pattern. AR reduces each row of a matrix to one element, and RA each column."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vizkit.isa import lane_math
from vizkit.isa.binding import Binding, Choice, Flag, Scratch, Shape, Tensor
from vizkit.isa.costs import Steps
from vizkit.isa.declaration import Instruction, declare
from vizkit.isa.feeds import GroupFeed
from vizkit.isa.form import Form, Operand, Rules
from vizkit.isa.layout import DATA_BLOCK, REPEAT, Bursts, up32
from vizkit.isa.library.calls import LibraryForm, Room, library_call, scratch, spoiled
from vizkit.isa.library.rows import bounded, refusal_on_950, rows_text, tree_sums
from vizkit.isa.parts import FLOATS, Dtypes, Overlap, Use, Wiring
from vizkit.machine.dtypes import DTYPES

_Combine = Callable[[np.ndarray, np.ndarray], np.ndarray]


class _Reduction(NamedTuple):
    noun: str
    dtypes: str
    combine: _Combine


_REDUCTIONS = {
    "adv.ReduceSum": _Reduction("sum", "float32", np.add),
    "ReduceMean": _Reduction("mean", "float32", np.add),
    "ReduceProd": _Reduction("product", "float32", np.multiply),
    "adv.ReduceMax": _Reduction("maximum", FLOATS, lane_math.maximum),
    "adv.ReduceMin": _Reduction("minimum", FLOATS, lane_math.minimum),
    "ReduceAny": _Reduction("logical or", "float32 uint8", lane_math.maximum),  # of zeros and ones
    "ReduceAll": _Reduction("logical and", "float32 uint8", lane_math.minimum),
}


def _fold_point(length: int) -> int:
    """The largest power of two below it."""
    return 1 << (length - 1).bit_length() >> 1 if length else 0


def _folded(lines: np.ndarray, combine: _Combine) -> np.ndarray:
    """What lies past the fold point of each line, combined into the line's start."""
    point = _fold_point(lines.shape[1])
    kept, rest = lines[:, :point].copy(), lines[:, point:]
    kept[:, : rest.shape[1]] = combine(kept[:, : rest.shape[1]], rest)
    return kept


def _reduced(lines: np.ndarray, combine: _Combine, along_rows: bool) -> np.ndarray:
    """In the library's order, which decides how a sum is rounded."""
    if combine is np.add and along_rows:
        return tree_sums(_folded(lines, combine) if lines.shape[1] * lines.itemsize > REPEAT else lines).copy()
    while lines.shape[1] > 1:
        lines = _folded(lines, combine)
    return lines[:, 0].copy()


def _work(combine: _Combine, itemsize: int, along_rows: bool, rows: int, columns: int) -> tuple[int, int]:
    """The bytes of scratch that it always takes, and those that it takes unless it may work in the source."""
    row_bytes = columns * itemsize
    if not along_rows:
        return 0, _fold_point(rows) * up32(row_bytes)
    if combine is np.add:
        return 0, rows * _fold_point(columns) * itemsize if row_bytes > REPEAT else 0
    if combine is np.multiply:
        return REPEAT, up32(_fold_point(columns) * itemsize) + rows * DATA_BLOCK
    if itemsize == 1:  # each row is widened to float16 first
        return 2 * up32(row_bytes) + rows * DATA_BLOCK, 0
    return 0, 0 if row_bytes <= DATA_BLOCK else rows * (DATA_BLOCK if row_bytes < REPEAT else REPEAT)


def _ends_with_barrier(combine: _Combine, itemsize: int, along_rows: bool, rows: int, columns: int) -> bool:
    """Whether a barrier on V follows the last instruction of the path that the library takes for this shape."""
    if not along_rows or combine is np.add or itemsize == 1:
        return True
    if combine is np.multiply:
        return False
    if columns * itemsize < DATA_BLOCK:
        return rows < 8 or rows % 8 == 0
    return itemsize == 2 and columns * itemsize >= REPEAT


def _by_pattern(
    rules: Rules,
    dtype_name: str,
    room: Room,
    src_shape: tuple[int, ...],
    src_inner_pad: bool,
    pattern: str,
    is_reuse_source: bool,
) -> Form:
    dtype, (noun, _, combine), along_rows = DTYPES[dtype_name], _REDUCTIONS[rules.name], pattern == "AR"
    rules.takes(dtype)
    rows, columns = bounded(rules, "src_shape", *src_shape) if len(src_shape) == 2 else (0, 0)
    size = dtype.itemsize
    if not rows * columns:
        rules.report(f"src_shape = {list(src_shape)} must have two axes, each above 0")
        rows = columns = 0
    if not src_inner_pad and rows > 1 and columns * size % DATA_BLOCK:
        rules.report(
            f"src_inner_pad must be true: rows of {columns * size:,} B are read {up32(columns * size):,} B apart anyway"
        )
    results = rows if along_rows else columns
    src = Operand("src", "read", dtype, Bursts(columns * size, rows, up32(columns * size)))
    always, unless_in_source = _work(combine, size, along_rows, rows, columns)
    if is_reuse_source and unless_in_source:
        whole = src._replace(layout=Bursts(rows * up32(columns * size)))
        work = (*scratch(rules, room, always), spoiled(whole))
    else:
        work = tuple(scratch(rules, room, always + unless_in_source))

    def compute(lanes: np.ndarray) -> np.ndarray:
        lines = lanes.reshape(rows, columns) if along_rows else lanes.reshape(rows, columns).T
        reduced = _reduced(lines, combine, along_rows)
        return reduced * np.float32(1 / lines.shape[1]).astype(dtype.numpy) if noun == "mean" else reduced

    def wiring() -> list[GroupFeed]:
        row_numbers, column_numbers = np.indices((rows, columns))
        return [GroupFeed(1, np.arange(results), (row_numbers if along_rows else column_numbers).ravel())]

    return LibraryForm(
        rules.name,
        params={"dtype": dtype_name, "rows": rows, "columns": columns, "pattern": pattern},
        operands=(Operand("dst", "write", dtype, Bursts(results * size)), src, *work),
        compute=compute,
        wiring=wiring,
        after=("V",) if _ends_with_barrier(combine, size, along_rows, rows, columns) else (),
        refusal=refusal_on_950(rules),
    )


def _caption(form: Form) -> str:
    line, noun = "row" if form.params["pattern"] == "AR" else "column", _REDUCTIONS[form.name].noun
    return f"reads {rows_text(form)} in {{src}}, and writes the {noun} of each {line} to {{dst}}."


def _row(name: str, reduction: _Reduction) -> Instruction:
    return library_call(
        name=name,
        summary=f"the {reduction.noun} of each row (pattern AR) or column (RA); rows are padded to 32 bytes",
        operands={"dst": Use.RESULT, "src": Use.SOURCE, "temp_buffer": Use.SCRATCH},
        binding=Binding(
            (
                Tensor("dst"),
                Tensor("src"),
                Scratch(),
                Shape("src_shape", length=2),
                Flag("src_inner_pad", default=True),
                Choice("pattern", "Pattern::Reduce", template=True, members=("AR", "RA"), as_types=True),
                Flag("is_reuse_source", template=True),
            )
        ),
        dtypes=Dtypes(reduction.dtypes, on_310p=""),
        build=_by_pattern,
        wiring=Wiring.FIXED,
        overlap=Overlap.APART,
        cost=Steps(2),
        caption=_caption,
    )


declare(*(_row(name, reduction) for name, reduction in _REDUCTIONS.items()))
