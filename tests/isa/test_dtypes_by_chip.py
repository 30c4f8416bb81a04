"""Which dtypes each lane-by-lane instruction takes on each chip, as asc-devkit's implementations assert."""

import numpy as np
import pytest

import vizkit
from tests.isa.bench import full, run, same
from vizkit import asc
from vizkit.machine.dtypes import DTYPES

NAMES = dict(
    zip(
        ["f16", "f32", "bf16", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"],
        ["float16", "float32", "bfloat16", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"],
        strict=True,
    )
)
# The calls, their sources (t for a tensor, s for a scalar), A2's dtypes, and those that the 950 adds.
TAKEN = [
    ("add sub max min", "tt", "f16 f32 i16 i32", "bf16 i8 u8 u16 u32 i64 u64"),
    ("mul", "tt", "f16 f32 i16 i32", "bf16 u16 u32 i64 u64"),
    ("div", "tt", "f16 f32", "i16 u16 i32 u32 i64 u64"),
    ("adds maxs mins", "ts", "f16 f32 i16 i32", "bf16 i8 u8 i64 u64"),
    ("muls", "ts", "f16 f32 i16 i32", "bf16 i64 u64"),
    ("exp ln sqrt rsqrt", "t", "f16 f32", ""),
    ("abs", "t", "f16 f32", "i8 i16 i32 i64"),
    ("relu", "t", "f16 f32 i32", "i64"),
    ("reciprocal", "t", "f16 f32", "i64 u64"),
    ("leaky_relu", "ts", "f16 f32", ""),
    ("add_relu sub_relu", "tt", "f16 f32 i16", "i64 u64"),
    ("bitwise_and bitwise_or", "tt", "i16 u16", "i8 u8 i32 u32 i64 u64"),
    ("bitwise_not", "t", "i16 u16", "f16 f32 i8 u8 i32 u32 i64 u64"),
    ("shift_left shift_right", "ts", "i16 u16 i32 u32", "i8 u8 i64 u64"),
    ("axpy", "ts", "f16 f32", "bf16 i64 u64"),
    ("fused_mul_add", "tt", "f16 f32", "bf16 i64 u64"),
    ("mul_add_dst fused_mul_add_relu", "tt", "f16 f32", "i64 u64"),
]
FIVE = "RINT FLOOR CEIL ROUND TRUNC"
CASTS_ON_310P = {
    "i8 f16": "NONE",
    "u8 f16": "NONE",
    "i16 f16": "NONE",
    "i32 i16": "NONE",
    "i32 f32": "NONE",
    "i32 f16": f"{FIVE} NONE ODD",
    "f16 i8": "FLOOR CEIL ROUND TRUNC NONE",
    "f16 u8": "FLOOR CEIL ROUND TRUNC NONE",
    "f16 i16": "RINT",
    "f16 i32": FIVE,
    "f16 f32": "NONE",
    "f32 f16": "NONE ODD",
    "f32 i32": FIVE,
}
INTEGER_CASTS_ON_950 = {
    "i8": "i16 i32",
    "u8": "u16 u32",
    "i16": "u8 i32 u32",
    "u16": "u8 u32",
    "i32": "u8 i16 u16 i64",
    "u32": "u8 i16 u16",
    "i64": "i32",
    "u64": "",
}


def tensor(dtype, address=0):
    return asc.LocalTensor(DTYPES[NAMES[dtype]], asc.TPosition.VECCALC, address, 256)


def accepted(chip, cases, call):
    """The cases for which call(*case), which issues one vector instruction, is within the chip's rules."""

    def kernel():
        asc.set_deq_scale(1)
        for case in cases:
            call(*case)

    recording = vizkit.launch(kernel, {}, chip=chip).recording
    forms = [form for form in map(recording.form, range(len(recording))) if form.kind == "vector"]
    return {case for case, form in zip(cases, forms, strict=True) if not form.problems}


def issue(name, sources, dtype, *extent):
    getattr(asc, name)(tensor(dtype), *(tensor(dtype, 4096) if each == "t" else 1 for each in sources), *extent)


@pytest.mark.parametrize("chip", ["A2", "A3", "310P", "950"])
def test_arithmetic_takes_the_chips_dtypes_and_no_others(chip):
    cases, counted = [], set()
    for names, sources, on_a2, added in TAKEN:
        for name in names.split():
            cases += [(name, sources, dtype) for dtype in NAMES]
            if chip != "310P" or not name.startswith("shift"):
                counted |= {(name, sources, dtype) for dtype in f"{on_a2} {added if chip == '950' else ''}".split()}
    assert accepted(chip, cases, lambda *case: issue(*case, 32)) == counted

    def in_repeat_form(name, sources, dtype):
        issue(name, sources, dtype, 32, 1, asc.BinaryRepeatParams() if sources == "tt" else asc.UnaryRepeatParams())

    assert accepted(chip, cases, in_repeat_form) == {case for case in counted if case[2].endswith(("16", "32"))}


def test_exp_of_int32_is_an_error_on_a2():
    (finding,) = vizkit.check(run(lambda x: asc.exp(x, x, 8), "A2", x=full(8, "int32")).trace)
    assert (finding.severity, finding.code) == ("error", "bad-parameter")
    assert "Exp has no int32 form on A2" in finding.message


def cast(source, target, mode):
    asc.cast(tensor(target), tensor(source, 4096), asc.RoundMode[f"CAST_{mode}"], 32)


def test_the_casts_of_310p():
    cases = [(source, target, mode) for source in NAMES for target in NAMES for mode in f"{FIVE} NONE ODD".split()]
    expected = {(*pair.split(), mode) for pair, modes in CASTS_ON_310P.items() for mode in modes.split()}
    assert accepted("310P", cases, cast) == expected


def test_the_integer_casts_of_950():
    cases = [(source, target, "NONE") for source in INTEGER_CASTS_ON_950 for target in INTEGER_CASTS_ON_950]
    pairs = INTEGER_CASTS_ON_950.items()
    assert accepted("950", cases, cast) == {(source, to, "NONE") for source, targets in pairs for to in targets.split()}


def test_a_950_takes_cast_none_where_a2_does():
    cases = [("f16", "i8", "NONE"), ("f16", "u8", "NONE"), ("i16", "f16", "NONE"), ("i32", "f32", "NONE")]
    assert accepted("950", cases, cast) == set(cases)


def test_a_950_casts_float8():
    def body(x, narrow):
        asc.cast(narrow, x, asc.RoundMode.CAST_RINT, 2)
        asc.cast(x, narrow, asc.RoundMode.CAST_NONE, 2)

    out = run(body, "950", x=np.float32([1.1, -17]), narrow=np.zeros(2, DTYPES["float8_e4m3fn"].numpy))
    same(out.x, [1.125, -16])
    assert not out.problems


@pytest.mark.parametrize(
    ("chip", "expected"), [("A2", {("f16", 1)}), ("310P", set()), ("950", {("f16", 1), ("f16", None), ("i8", None)})]
)
def test_the_forms_of_copy(chip, expected):
    def copy(dtype, repeats):
        asc.copy(tensor(dtype), tensor(dtype, 4096), 32, repeats, asc.CopyRepeatParams(1, 1, 8, 8))

    assert accepted(chip, [(dtype, repeats) for dtype in ("f16", "i8") for repeats in (1, None)], copy) == expected


def test_a2_compares_int32_only_for_equality():
    def compare(mode):
        asc.compare(tensor("u8"), tensor("i32", 4096), tensor("i32", 4096), asc.CMPMODE[mode], 64)

    assert accepted("A2", [("EQ",), ("LT",), ("NE",)], compare) == {("EQ",)}


def test_a_950_has_no_rounding_shift():
    def body(x):
        asc.shift_right(x, x, 1, 16, 1, asc.UnaryRepeatParams(), round_en=True)

    assert "does not round on 950" in run(body, "950", x=full(16, "int16")).problems
