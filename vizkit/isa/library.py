"""The limits of library calls that are carried out as other instructions, which would not show them."""

from vizkit.isa.form import Form, Rules, defines
from vizkit.machine.dtypes import DTYPES

_COUNTING = "int16 float16 int32 float32"


@defines("CreateVecIndex")
def _create_vec_index(rules: Rules, dtype_name: str, fields: tuple[int, int, int] | None) -> Form:
    """`fields` are the repeat form's repeat_time and its two strides."""
    rules.takes(DTYPES[dtype_name], _COUNTING, "" if fields else "int8 int64")
    if fields:
        for name, value, bits in zip(
            ("repeat_time", "dst_blk_stride", "dst_rep_stride"), fields, (8, 16, 8), strict=True
        ):
            rules.fit(name, value, bits)
    return Form(rules.name, "sync", "S", {"dtype": dtype_name})


@defines("ArithProgression")
def _arith_progression(rules: Rules, dtype_name: str) -> Form:
    rules.takes(DTYPES[dtype_name], _COUNTING, "int64")
    return Form(rules.name, "sync", "S", {"dtype": dtype_name})
