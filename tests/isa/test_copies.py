"""The documentation's rules for copies, as worked examples."""

import numpy as np
import pytest

from tests.isa.bench import full, iota, run, same
from vizkit import asc


def copy_in(params, padding, dtype="float32", size=48):
    ext, pad = asc.DataCopyExtParams(*params), asc.DataCopyPadExtParams(None, *padding)
    return run(lambda ub, gm: asc.data_copy_pad(ub, gm, ext, pad), ub=full(size, dtype, 200), gm=iota(128, dtype, 1))


@pytest.mark.parametrize(
    ("dtype", "count", "copied"),
    [("float16", 16, 16), ("float16", 20, 16), ("float32", 7, 0), ("float32", 23, 16), ("int64", 9, 8)],
)
def test_a_count_is_rounded_down_to_data_blocks(dtype, count, copied):
    out = run(lambda ub, gm: asc.data_copy(ub, gm, count), ub=full(32, dtype), gm=iota(32, dtype))
    same(out.ub, [*range(copied), *[-1] * (32 - copied)])


def test_gaps_count_data_blocks():
    params = asc.DataCopyParams(2, 3, 1, 2)
    out = run(lambda ub, gm: asc.data_copy(ub, gm, params), ub=full(128, "float16"), gm=iota(128, "float16"))
    same(out.ub, [*range(48), *[-1] * 32, *range(64, 112)])


def test_dummy_bytes_repeat_the_first_element_and_are_undefined():
    out = copy_in((2, 12, 0, 0, 0), (False, 0, 0, 0), size=16)
    same(out.ub, [1, 2, 3, 1, 1, 1, 1, 1, 4, 5, 6, 4, 4, 4, 4, 4])
    same(out.defined["ub"], [1, 1, 1, 0, 0, 0, 0, 0] * 2)
    (read,), (written,) = out.events[0].reads, out.events[0].writes
    assert (read.nbytes, written.nbytes + written.padding) == (24, 64)


def test_gaps_count_bytes_in_gm_and_data_blocks_in_ub():
    out = copy_in((3, 20, 8, 1, 0), (False, 0, 0, 0))
    same(out.ub.reshape(3, 16), [[*range(first, first + 5), *[first] * 3, *[200] * 8] for first in (1, 8, 15)])


def test_left_and_right_padding():
    out = copy_in((2, 12, 0, 0, 0), (True, 2, 1, -1), size=16)
    same(out.ub, [-1, -1, 1, 2, 3, -1, -1, -1, -1, -1, 4, 5, 6, -1, -1, -1])
    assert out.defined["ub"].all()
    out = copy_in((2, 12, 0, 0, 0), (False, 2, 1, -1), size=16)
    same(out.ub[2:5], [1, 2, 3])
    same(out.defined["ub"][:8], [0, 0, 1, 1, 1, 0, 0, 0])


def test_set_pad_value_fills_the_padding_when_is_pad_is_off():
    def body(ub, gm):
        asc.set_pad_value(2.5)
        asc.data_copy_pad(ub, gm, asc.DataCopyExtParams(1, 12), asc.DataCopyPadExtParams(asc.float32, False, 2, 1))

    same(run(body, ub=full(8), gm=iota(3, first=1)).ub, [2.5, 2.5, 1, 2, 3, 2.5, 2.5, 2.5])


@pytest.mark.parametrize(("dtype", "bits", "value"), [("float16", 0xBC00, -1), ("int16", 0xFFFF, -1), ("int64", 0, 0)])
def test_the_older_padding_value_is_bits(dtype, bits, value):
    params, padding = asc.DataCopyParams(1, 8), asc.DataCopyPadParams(True, 1, 0, bits)
    out = run(lambda ub, gm: asc.data_copy_pad(ub, gm, params, padding), ub=full(16, dtype, 9), gm=iota(4, dtype, 1))
    same(out.ub[:2], [value, 1])


def test_padding_widens_the_row():
    out = copy_in((2, 32, 0, 0, 0), (True, 1, 0, 0), size=32)
    same(out.ub, [0, *range(1, 9), *[0] * 7, 0, *range(9, 17), *[0] * 7])
    assert not out.problems
    assert "36 bytes of padding" in copy_in((2, 32, 0, 0, 0), (True, 9, 0, 0)).problems


def test_odd_byte_counts():
    out = copy_in((2, 47, 1, 1, 0), (False, 0, 0, 0), "uint8", 160)
    same(out.ub, [*range(1, 48), *[1] * 17, *[200] * 32, *range(49, 96), *[49] * 17])


@pytest.mark.parametrize(
    ("params", "written"),
    [
        ((2, 12, 0, 0), {0: [0, 1, 2, 8, 9, 10]}),
        ((2, 12, 1, 8), {0: [0, 1, 2], 5: [16, 17, 18]}),
        ((2, 36, 0, 0), {0: range(9), 9: range(16, 25)}),
        ((2, 12, 0, 24), {0: [0, 1, 2], 9: [8, 9, 10]}),
    ],
)
def test_copying_out_writes_exact_bytes(params, written):
    out = run(lambda ub, gm: asc.data_copy_pad(gm, ub, asc.DataCopyExtParams(*params)), ub=iota(32), gm=full(20))
    expected = np.full(20, -1)
    for start, values in written.items():
        expected[start : start + len(values)] = values
    same(out.gm, expected)
