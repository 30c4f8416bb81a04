"""Lane-by-lane arithmetic, Compare and Select."""

import math

import numpy as np
import pytest

import vizkit
from tests.isa.bench import full, iota, run, same
from vizkit import asc

NAN, INF = math.nan, math.inf
SCALAR_MODE, TENSOR_MODE = asc.SelMode.VSEL_TENSOR_SCALAR_MODE, asc.SelMode.VSEL_TENSOR_TENSOR_MODE


@pytest.mark.parametrize(
    ("call", "dtype", "operands", "expected"),
    [
        ("add", "int32", ([2147483647], [2147483647]), [-2]),
        ("add", "float16", ([65504], [65504]), [INF]),
        ("sub", "int16", ([3], [5]), [-2]),
        ("div", "float32", ([1, 1, 0], [4, 0, 0]), [0.25, INF, NAN]),
        ("max", "float32", ([0, 1], [NAN, 2]), [NAN, 2]),
        ("min", "float32", ([0, 1], [NAN, 2]), [NAN, 1]),
        ("maxs", "int32", ([0, 5], 3), [3, 5]),
        ("mins", "int32", ([0, 5], 3), [0, 3]),
        ("relu", "float32", ([NAN, -2, 3],), [NAN, 0, 3]),
        ("exp", "float32", ([-INF, 0],), [0, 1]),
        ("ln", "float16", ([0, -1, 1],), [-INF, NAN, 0]),
        ("log", "float32", ([0, 1],), [-INF, 0]),
        ("sqrt", "float32", ([9, -1],), [3, NAN]),
        ("abs", "float16", ([-2, 3],), [2, 3]),
        ("rsqrt", "float32", ([4, 0],), [0.5, INF]),
        ("reciprocal", "float16", ([4, -0.5],), [0.25, -2]),
        ("leaky_relu", "float32", ([4, -4], 0.25), [4, -1]),
        ("add_relu", "int16", ([1, 1], [2, -2]), [3, 0]),
        ("sub_relu", "float16", ([1, 1], [2, -2]), [0, 3]),
        ("axpy", "float32", ([1, 2], 3), [13, 16]),
        ("mul_add_dst", "float32", ([1, 2], [3, 4]), [13, 18]),
        ("fused_mul_add", "float32", ([1, -2], [3, 4]), [13, -16]),
        ("fused_mul_add_relu", "float32", ([1, -2], [3, 4]), [13, 0]),
        ("bitwise_and", "uint16", ([0b1100], [0b1010]), [0b1000]),
        ("bitwise_or", "int16", ([0b1100], [0b1010]), [0b1110]),
        ("bitwise_not", "int16", ([0, 5],), [-1, -6]),
        ("shift_left", "uint16", ([0xAAAA], 1), [0x5554]),
        ("shift_left", "int16", ([0xAAAA - 65536], 3), [0xD550 - 65536]),
        ("shift_right", "uint16", ([0xAAAA], 1), [0x5555]),
        ("shift_right", "int16", ([0xAAAA - 65536], 3), [0xF555 - 65536]),
        ("shift_right", "int32", ([-5, 5], 32), [-1, 0]),
    ],
)
def test_values(call, dtype, operands, expected):
    """The destination starts as 10, for the instructions that read it."""
    arrays = {f"src{at}": np.array(each, dtype) for at, each in enumerate(operands) if isinstance(each, list)}
    rest = (*operands[len(arrays) :], len(expected))
    out = run(
        lambda dst, **src: getattr(asc, call)(dst, *src.values(), *rest), dst=full(len(expected), dtype, 10), **arrays
    )
    same(out.dst, expected)
    assert not out.problems


def test_shift_right_may_round():
    out = run(lambda x: asc.shift_right(x, x, 5, 2, 1, asc.UnaryRepeatParams(), round_en=True), x=np.int16([17, 15]))
    same(out.x, [1, 0])


def test_axpy_widens_float16():
    out = run(lambda dst, src: asc.axpy(dst, src, 2, 70), dst=full(70, value=0.5), src=full(70, "float16", 60000))
    same(out.dst, [120000.5] * 70)


@pytest.mark.parametrize(("call", "expected"), [("bitwise_and", 0x10001), ("bitwise_or", 0x70007)])
def test_on_a2_and_and_or_count_32_bit_integers_in_halves(call, expected):
    arrays = {"dst": full(16, "int32"), "a": full(16, "int32", 0x30003), "b": full(16, "int32", 0x50005)}
    out = run(lambda dst, a, b: getattr(asc, call)(dst, a, b, 16), **arrays)
    same(out.dst, [expected] * 8 + [-1] * 8)
    assert [finding.severity for finding in vizkit.check(out.trace)] == ["warning"]
    out = run(lambda dst, a, b: getattr(asc, call)(dst, a, b, 16), "950", **arrays)
    same(out.dst, [expected] * 16)
    assert not out.problems


@pytest.mark.parametrize(("chip", "expected"), [("A2", INF), ("950", 30000)])
def test_a_product_overflows_before_the_sum_except_on_a_950(chip, expected):
    arrays = {"dst": full(16, "float16", -60000), "x": full(16, "float16", 300)}
    same(run(lambda dst, x: asc.mul_add_dst(dst, x, x, 16), chip, **arrays).dst, [expected] * 16)


@pytest.mark.parametrize(("call", "negative"), [("max", False), ("min", True)])
@pytest.mark.parametrize("dtype", ["float16", "float32", "bfloat16"])
def test_the_order_of_two_zeros_does_not_matter(call, negative, dtype):
    zeros = np.array([0.0, -0.0]).astype(dtype)
    out = run(lambda a, b: getattr(asc, call)(a, a, b, 2), "950", a=zeros, b=zeros[::-1].copy())
    same(np.signbit(out.a), [negative] * 2)


@pytest.mark.parametrize(
    ("chip", "by", "is_wrong"),
    [("A2", 16, False), ("A2", 17, True), ("A2", -1, True), ("950", 17, False), ("950", -1, True)],
)
@pytest.mark.parametrize("call", ["shift_left", "shift_right"])
def test_a_shift_has_a_range(call, chip, by, is_wrong):
    findings = vizkit.check(run(lambda x: getattr(asc, call)(x, x, by, 16), chip, x=iota(16, "int16")).trace)
    assert [f"by {by} bits" in finding.message for finding in findings] == ([True] if is_wrong else [])


def copy_in_counter_mode(length, repeats, strides):
    def body(dst, x):
        asc.set_mask_count()
        asc.copy(dst, x, [length, 0], repeats, asc.CopyRepeatParams(*strides))
        asc.set_mask_norm()
        asc.reset_mask()

    out = run(body, dst=full(320), x=iota(1280))
    assert not vizkit.check(out.trace)
    return out.dst


def test_in_counter_mode_copy_counts_each_repeat():
    same(copy_in_counter_mode(12, 3, (1, 1, 2, 0)), [*range(12), -1, -1, -1, -1] * 3 + [-1] * 272)
    same(copy_in_counter_mode(12, 0, (1, 1, 2, 0)), [-1] * 320)


def test_in_counter_mode_a_copys_repeat_runs_past_8_data_blocks():
    rows = iota(1280).reshape(20, 64)
    same(copy_in_counter_mode(160, 2, (1, 8, 20, 1)), np.r_[rows[:, :8].ravel(), rows[:, 8:16].ravel()])


@pytest.mark.parametrize("chip", ["A2", "310P", "950"])
@pytest.mark.parametrize("extent", [(64,), (30, 1, asc.BinaryRepeatParams())])
def test_compare_leaves_the_mask(chip, extent):
    def body(dst, bits, x):
        asc.set_vector_mask(10, asc.float32)
        asc.compare(bits, x, x, asc.CMPMODE.EQ, *extent)
        asc.adds(dst, x, 0, 0, 1, asc.UnaryRepeatParams(), False)

    same(run(body, chip, dst=full(64), bits=full(8, "uint8"), x=iota(64)).dst, [*range(10), *[-1] * 54])


def test_compare_neither_reads_nor_ends_counter_mode():
    def body(dst, bits, x):
        asc.set_mask_count()
        asc.compare_scalar(bits, x, 0, asc.CMPMODE.GE, 64)
        asc.compare_scalar(bits, x, 0, asc.CMPMODE.GE, 3, 2, asc.UnaryRepeatParams())
        asc.adds(dst, x, 0, [70, 0], 1, asc.UnaryRepeatParams())

    out = run(body, dst=full(128), bits=full(16, "uint8", 0), x=iota(128))
    same(out.bits, [255] * 16)
    same(out.dst, [*range(70), *[-1] * 58])


@pytest.mark.parametrize("mask", [10, [0x3FF, 0]])
def test_on_a_950_compare_gives_0_outside_its_mask(mask):
    def body(bits, x):
        asc.duplicate(x, 1, 10, 2)
        asc.compare(bits, x, x, asc.CMPMODE.EQ, mask, 2, asc.BinaryRepeatParams())

    out = run(body, "950", bits=full(16, "uint8", 9), x=vizkit.empty((128,), "float32"))
    same(out.bits, [255, 3, 0, 0, 0, 0, 0, 0] * 2)
    assert out.defined["bits"].all()


def test_on_a_950_compare_takes_a_ragged_count():
    arrays = {"bits": full(16, "uint8", 9), "x": iota(74)}
    out = run(lambda bits, x: asc.compare_scalar(bits, x, 0, asc.CMPMODE.GE, 74), "950", **arrays)
    same(out.bits, [255] * 9 + [3] + [0] * 6)
    assert not vizkit.check(out.trace)


def test_select_sets_its_mask_even_when_told_not_to():
    def body(dst, bits, x):
        asc.set_vector_mask(10, asc.float32)
        asc.select(dst, bits, x, x, TENSOR_MODE, 3, 1, asc.BinaryRepeatParams(), False)

    same(run(body, dst=full(64), bits=full(8, "uint8"), x=iota(64)).dst, [0, 1, 2, *[-1] * 61])


def test_compare_then_select():
    def body(dst, bits, x):
        asc.compare_scalar(bits, x, 10.0, asc.CMPMODE.LT, 64)
        asc.select(dst, bits, x, -1.0, SCALAR_MODE, 64)

    out = run(body, dst=full(64, value=7), bits=full(8, "uint8", 9), x=iota(64))
    same(out.bits, [0xFF, 3, 0, 0, 0, 0, 0, 0])
    same(out.dst, [*range(10), *[-1] * 54])


@pytest.mark.parametrize(("mode", "byte"), {"LT": 1, "GT": 2, "EQ": 4, "LE": 5, "GE": 6, "NE": 3}.items())
def test_nan_compares_false_and_the_zeros_are_equal(mode, byte):
    a, b = np.full((2, 64), NAN, np.float32)
    a[:4], b[:4] = [1, 2, 0.0, 1], [2, 1, -0.0, NAN]
    out = run(lambda bits, a, b: asc.compare(bits, a, b, asc.CMPMODE[mode], 64), bits=full(8, "uint8", 9), a=a, b=b)
    same(out.bits, [byte] + [0] * 7)


def test_compare_drops_a_ragged_end_and_ignores_its_mask():
    arrays = {"bits": full(16, "uint8", 9), "x": iota(128)}
    out = run(lambda bits, x: asc.compare_scalar(bits, x, 0, asc.CMPMODE.GE, 100), **arrays)
    same(out.bits, [255] * 8 + [9] * 8)
    assert "last 36 are not compared" in out.problems
    out = run(lambda bits, x: asc.compare_scalar(bits, x, 0, asc.CMPMODE.GE, 3, 2, asc.UnaryRepeatParams()), **arrays)
    same(out.bits, [255] * 16)


@pytest.mark.parametrize(("mode", "taken"), [(asc.SelMode.VSEL_CMPMASK_SPR, [1, 65]), (TENSOR_MODE, [1, 66])])
def test_select_reuses_or_consumes_its_bits(mode, taken):
    arrays = {"dst": full(128), "bits": np.uint64([2, 4]), "a": full(128, value=1), "b": full(128, value=0)}
    same(np.flatnonzero(run(lambda dst, bits, a, b: asc.select(dst, bits, a, b, mode, 128), **arrays).dst), taken)


def test_only_the_chosen_side_makes_a_lane_undefined():
    arrays = {"dst": full(8), "bits": np.uint8([0b0101]), "a": iota(8), "b": vizkit.empty((8,), "float32")}
    out = run(lambda dst, bits, a, b: asc.select(dst, bits, a, b, TENSOR_MODE, 8), **arrays)
    same(out.defined["dst"], [1, 0, 1, 0, 0, 0, 0, 0])


def test_comparing_past_a_ragged_end_leaves_the_real_lanes_defined():
    def body(dst, bits, x):
        asc.duplicate(x, 1, 13)
        asc.compare_scalar(bits, x, 0, asc.CMPMODE.GT, 64)
        asc.select(dst, bits, x, 0, SCALAR_MODE, 24)

    out = run(body, dst=full(24), bits=full(8, "uint8"), x=vizkit.empty((64,), "float32"))
    assert out.defined["dst"][:13].all()
    assert not out.defined["dst"][16:].any()
