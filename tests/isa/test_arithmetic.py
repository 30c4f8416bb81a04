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


def test_the_chip_decides_the_dtypes():
    x = iota(8, "int32")
    assert "And has no int32 form on A2" in run(lambda x: asc.bitwise_and(x, x, x, 8), x=x).problems
    assert not run(lambda x: asc.bitwise_and(x, x, x, 8), chip=vizkit.Chip(1, 4096, "950"), x=x).problems
    assert "only with EQ" in run(lambda x: asc.compare(x, x, x, asc.CMPMODE.LT, 64), x=iota(64, "int32")).problems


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
