"""Calls that write a run of numbers. They run as other instructions, which would not show these limits."""

from collections.abc import Callable
from typing import Annotated

from vizkit.isa.costs import ONE_CYCLE
from vizkit.isa.declaration import Instruction, declare
from vizkit.isa.form import Form, Rules
from vizkit.isa.parts import Dtypes, Overlap, Use, Wiring, no_scratch
from vizkit.isa.registers import USES_MASK
from vizkit.machine.dtypes import DTYPES

_COUNTING = "int16 float16 int32 float32"
_RepeatFields = Annotated[tuple[int, int, int], "repeat_time", "dst_blk_stride", "dst_rep_stride"]


def _create_vec_index(rules: Rules, dtype_name: str, fields: _RepeatFields | None) -> Form:
    """`fields` are the repeat form's repeat_time and its two strides."""
    rules.takes(DTYPES[dtype_name], only=_COUNTING if fields else None)
    if fields:
        for name, value, bits in zip(
            ("repeat_time", "dst_blk_stride", "dst_rep_stride"), fields, (8, 16, 8), strict=True
        ):
            rules.fit(name, value, bits)
    return Form(rules.name, "sync", "S", {"dtype": dtype_name})


def _arith_progression(rules: Rules, dtype_name: str) -> Form:
    rules.takes(DTYPES[dtype_name])
    return Form(rules.name, "sync", "S", {"dtype": dtype_name})


def _row(name: str, summary: str, dtypes: Dtypes, build: Callable[..., Form], caption: str) -> Instruction:
    return Instruction(
        name=name,
        summary=summary,
        operands={"dst": Use.RESULT, "first_value": Use.SCALAR},
        dtypes=dtypes,
        build=build,
        wiring=Wiring.NONE,
        registers=USES_MASK,
        overlap=Overlap.NO_SOURCE,
        scratch=no_scratch,
        cost=ONE_CYCLE,  # the instructions that it runs have their own
        caption=caption,
    )


declare(
    _row(
        "CreateVecIndex",
        "dst[i] = first_value + i",
        Dtypes(_COUNTING, "int8 int64", note="int8 and int64 only with a count"),
        _create_vec_index,
        "is asked to fill a tensor with $dtype values that count up by 1.",
    ),
    _row(
        "ArithProgression",
        "dst[i] = first_value + i * diff_value",
        Dtypes(_COUNTING, "int64"),
        _arith_progression,
        "is asked to fill a tensor with evenly spaced $dtype values.",
    ),
)
