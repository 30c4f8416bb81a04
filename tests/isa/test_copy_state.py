"""The registers that copies read and leave, and what each chip's copies can take."""

import numpy as np
import pytest

from tests.isa.bench import full, iota, run, same
from vizkit import asc


def padded(ub, gm, is_pad, value=0):
    params = asc.DataCopyPadExtParams(gm.dtype, is_pad, 1, 0, value)
    asc.data_copy_pad(ub, gm, asc.DataCopyExtParams(1, gm.dtype.sizeof()), params)


def test_a_copy_with_is_pad_replaces_the_pad_value():
    def body(ub, gm):
        asc.set_pad_value(2.5)
        padded(ub, gm, True, 7)
        padded(ub[8:], gm, False)

    same(run(body, ub=full(16), gm=iota(1, first=1)).ub, [7, 1, 7, 7, 7, 7, 7, 7] * 2)


@pytest.mark.parametrize(
    ("given", "value", "copied", "bits"),
    [("int32", -1, "float16", 0xFFFF), ("float32", 1.0, "float16", 0), ("float16", -2.0, "float16", 0xC000)],
)
def test_the_pad_register_holds_bits(given, value, copied, bits):
    def body(ub, gm):
        asc.set_pad_value(value, dtype=getattr(asc, given))
        padded(ub, gm, False)

    assert run(body, ub=full(16, copied), gm=iota(1, copied)).ub.view(np.uint16)[0] == bits


def test_a_value_left_in_the_register_is_no_fault_of_an_8_byte_copy():
    def body(ub, wide, gm, gm_wide):
        padded(ub, gm, True, 7)
        padded(wide, gm_wide, False)

    out = run(body, ub=full(8), wide=full(4, "int64"), gm=iota(1), gm_wide=iota(1, "int64"))
    assert not out.problems
    same(out.defined["wide"], [0, 1, 0, 0])


@pytest.mark.parametrize(
    ("chip", "operation", "dtypes"),
    [
        *((chip, "add", "int8 int16 int32 float16 bfloat16 float32") for chip in ("A2", "950")),
        ("A3", "max", "int8 int16 int32 float16 bfloat16 float32"),
        ("310P", "add", "int16 float16 float32"),
        ("310P", "min", ""),
    ],
)
def test_atomics_by_chip(chip, operation, dtypes):
    for name in ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "float16", "bfloat16", "float32"]:
        out = run(lambda name=name: getattr(asc, f"set_atomic_{operation}")(getattr(asc, name)), chip)
        assert bool(out.problems) == (name not in dtypes.split()), name


def test_what_a_310p_lacks():
    assert "no SetPadValue" in run(lambda: asc.set_pad_value(0), "310P").problems
    out = run(lambda ub, gm: asc.data_copy(ub, gm, 16), "310P", ub=full(16, "bfloat16"), gm=iota(16, "bfloat16"))
    assert "no bfloat16" in out.problems


def strided(chip, count, src_gap, dst_gap=0):
    params = asc.DataCopyExtParams(count, 32, src_gap, dst_gap)
    return run(lambda ub, gm: asc.data_copy_pad(ub, gm, params), chip, ub=full(16), gm=iota(16))


def test_a_950_reads_the_same_bytes_again_with_a_negative_stride():
    same(strided("950", 2, -32).ub, [*range(8), *range(8)])
    same(strided("950", 2, -16).ub, [*range(8), *range(4, 12)])


@pytest.mark.parametrize(
    ("chip", "src_gap", "dst_gap", "fits"),
    [
        ("950", -32, 65_535, True),
        ("950", 2**40 - 1, 0, True),
        ("950", -33, 0, False),
        ("950", 2**40, 0, False),
        ("950", 0, 65_536, False),
        ("A2", 2**32 - 1, 65_536, True),
        ("A2", -32, 0, False),
    ],
)
def test_the_range_of_a_stride(chip, src_gap, dst_gap, fits):
    assert bool(strided(chip, 1, src_gap, dst_gap).problems) != fits
