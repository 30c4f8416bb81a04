"""RmsNorm, which takes its whole shape from its tiling struct."""

import math
from typing import NamedTuple

import numpy as np

from vizkit.isa.binding import Binding, Field, Flag, Scalar, Scratch, Struct, Tensor
from vizkit.isa.costs import Steps
from vizkit.isa.declaration import declare
from vizkit.isa.feeds import AnyFeed, Feed
from vizkit.isa.form import Form, Operand, Rules
from vizkit.isa.layout import Bursts
from vizkit.isa.library.calls import LibraryForm, Room, library_call, scratch
from vizkit.isa.library.rows import bounded, refusal_on_950, require_whole_blocks, row_feed, rows_text, tree_sums
from vizkit.isa.parts import FLOATS, Dtypes, Overlap, Use, Wiring
from vizkit.machine.dtypes import DTYPES


class _Tiling(NamedTuple):
    b_length: int
    s_length: int
    h_length: int
    original_h_length: int
    reciprocal_of_h_length: int  # a float32, as its bits
    main_bsh_length: int
    main_bs_length: int  # rows at a time
    main_bs_length_align: int
    loop_round: int
    input_tail_pos: int
    tail_bsh_length: int
    tail_bs_length: int


def _check_tiling(rules: Rules, tiling: _Tiling, rows: int) -> None:
    if not rows or not 1 <= tiling.original_h_length <= tiling.h_length:
        rules.report(
            f"its tiling has {rows:,} rows of original_h_length = {tiling.original_h_length:,}, padded to h_length = "
            f"{tiling.h_length:,}; fill it with GetRmsNormTilingInfo, and check that this returned true"
        )
        return
    due = {"main_bsh_length": tiling.main_bs_length * tiling.h_length}
    if tiling.tail_bs_length:
        due["tail_bsh_length"] = tiling.tail_bs_length * tiling.h_length
        due["input_tail_pos"] = (rows - tiling.tail_bs_length) * tiling.h_length
    for field, value in due.items():
        if getattr(tiling, field) != value:
            rules.report(f"its tiling has {field} = {getattr(tiling, field):,}, but its other fields need {value:,}")
    if tiling.b_length * tiling.s_length not in (0, rows):
        rules.report(f"its tiling's rounds cover {rows:,} rows, not b_length * s_length = {math.prod(tiling[:2]):,}")
    if tiling.main_bs_length_align < tiling.main_bs_length or tiling.main_bs_length_align % 8:
        rules.report("its tiling's main_bs_length_align must be main_bs_length, rounded up to a multiple of 8")


def _rms_norm(rules: Rules, dtype_name: str, room: Room, fields: _Tiling, basic_block: bool) -> Form:
    dtype, tiling = DTYPES[dtype_name], _Tiling(*fields)
    rules.takes(dtype)
    covered = tiling.loop_round * tiling.main_bs_length + tiling.tail_bs_length
    _check_tiling(rules, tiling, covered)
    rows, columns = bounded(rules, "its tiling's shape", covered, tiling.h_length)
    require_whole_blocks(rules, "h_length", columns, dtype)
    if basic_block and (columns % 64 or columns >= 2048 or rows % 8):
        rules.report("basic_block needs a multiple of 8 rows, and an h_length below 2,048 that is a multiple of 64")
    real = columns if basic_block else min(tiling.original_h_length, columns)
    whole = Bursts(rows * columns * dtype.itemsize)
    operands = (
        Operand("dst", "write", dtype, whole),
        Operand("src", "read", dtype, whole),
        Operand("gamma", "read", dtype, Bursts(columns * dtype.itemsize)),
    )
    floats = tiling.main_bs_length_align + tiling.main_bsh_length * (2 if dtype.itemsize == 2 else 1)

    def compute(src: np.ndarray, gamma: np.ndarray, epsilon: np.ndarray) -> np.ndarray:
        matrix = src.reshape(rows, columns).astype(np.float32)
        means = tree_sums(np.square(matrix[:, :real])) * DTYPES["float32"].lane(tiling.reciprocal_of_h_length)
        scales = 1 / np.sqrt(means + epsilon.astype(np.float32))
        return (matrix * scales[:, None] * gamma.astype(np.float32)).astype(dtype.numpy).ravel()

    def wiring() -> list[AnyFeed]:
        lanes = np.arange(rows * columns)
        return [Feed(1, lanes, lanes), row_feed(operands, 1, 0, rows, real), Feed(2, lanes, lanes % max(columns, 1))]

    return LibraryForm(
        rules.name,
        params={"dtype": dtype_name, "rows": rows, "columns": real},
        operands=(*operands, *scratch(rules, room, 4 * floats)),
        scalar=dtype,
        compute=compute,
        wiring=wiring,
        before=() if basic_block else ("V_S",),
        after=("V",),
        rereads=("gamma",),
        refusal=refusal_on_950(rules),
    )


def _caption(form: Form) -> str:
    return (
        f"divides {rows_text(form)} in {{src}} by each row's root mean square, with an epsilon of {{scalar}}, "
        "multiplies by {gamma}, and writes {lanes} to {dst}."
    )


_FIELDS = tuple(
    Field(name, "float32", 0.0) if name == "reciprocal_of_h_length" else Field(name, "uint32", 0)
    for name in _Tiling._fields
)

declare(
    library_call(
        name="RmsNorm",
        summary="dst = src / sqrt(mean(src * src) + epsilon) * gamma, by rows",
        operands={
            "dst": Use.RESULT,
            "src": Use.SOURCE,
            "gamma": Use.SOURCE,
            "temp_buffer": Use.SCRATCH,
            "epsilon": Use.SCALAR,
        },
        binding=Binding(
            (
                Tensor("dst"),
                Tensor("src"),
                Tensor("gamma"),
                Scratch(),
                Scalar("epsilon"),
                Struct("tiling", "RmsNormTiling", _FIELDS, in_cpp=True),
                Flag("basic_block", template=True),
            ),
            python="rmsnorm",
        ),
        dtypes=Dtypes(FLOATS),
        build=_rms_norm,
        wiring=Wiring.FIXED,
        overlap={"src": Overlap.IDENTICAL_OR_APART, "gamma": Overlap.APART},
        cost=Steps(5),
        caption=_caption,
    )
)
