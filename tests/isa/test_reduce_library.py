"""Reductions, gathers and library calls as each chip's library carries them out: masks left, scratch and limits."""

import numpy as np
import pytest

import vizkit
from tests.isa.bench import full, iota, run, same
from vizkit import asc

PLAIN = asc.UnaryRepeatParams()
EVEN = list(range(0, 64, 2))
ONLY_INDEX = asc.ReduceOrder.ORDER_ONLY_INDEX


def lanes_on_after(call, chip=None):
    """The lanes that an instruction which sets no mask writes, after `call` replaces a mask of 10 lanes."""

    def body(probe, dst, src, tmp, zeros):
        asc.set_vector_mask(10, asc.float32)
        call(dst, src, tmp, zeros)
        asc.adds(probe, src, 1, 0, 1, PLAIN, is_set_mask=False)

    arrays = {"probe": full(64), "dst": full(256), "src": iota(8192), "tmp": full(512), "zeros": full(256, "uint32", 0)}
    return np.flatnonzero(run(body, chip, **arrays).probe != -1).tolist()


@pytest.mark.parametrize(
    ("call", "lanes"),
    [
        (lambda d, s, t, z: asc.reduce_sum(d, s, t, 100), range(64)),
        (lambda d, s, t, z: asc.reduce_sum(d, s, t, 0), range(10)),
        (lambda d, s, t, z: asc.reduce_sum(d, s, t, 20, 1, 8), range(20)),
        (lambda d, s, t, z: asc.reduce_sum(d, s, t, 64, 5, 8), [0, 2]),
        (lambda d, s, t, z: asc.reduce_sum(d, s, t, 64, 100, 8), range(2)),
        (lambda d, s, t, z: asc.reduce_max(d, s, t, 0, 3, 8), range(10)),
        (lambda d, s, t, z: asc.reduce_max(d, s, t, 20), range(20)),
        (lambda d, s, t, z: asc.reduce_max(d, s, t, 100), range(2)),
        (lambda d, s, t, z: asc.reduce_min(d, s, t, 256), [0]),
        (lambda d, s, t, z: asc.reduce_min(d, s, t, 256, True), EVEN[:4]),
        (lambda d, s, t, z: asc.reduce_min(d, s, t, 64, 100, 8, True), EVEN[:4]),
        (lambda d, s, t, z: asc.gather(d, s, z, 0, 70), range(6)),
        (lambda d, s, t, z: asc.gather(d, s, z, 0, 128), range(64)),
        (lambda d, s, t, z: asc.gather_mask(d, s, 1, False, 0, asc.GatherMaskParams()), []),
        (lambda d, s, t, z: asc.gather_mask(d, s, 1, True, 70, asc.GatherMaskParams()), [1, 2, 6]),
        (lambda d, s, t, z: asc.brcb(d, s, 1, asc.BrcbRepeatParams(1, 8)), range(64)),
        (lambda d, s, t, z: asc.create_vec_index(d, 0, 70), range(6)),
        (lambda d, s, t, z: asc.arith_progression(d, 0, 1, 70), range(8)),
    ],
)
def test_the_mask_that_a_call_leaves_on_a2(call, lanes):
    assert lanes_on_after(call) == list(lanes)


def test_count_forms_leave_the_mask_alone_on_950():
    def calls(dst, src, tmp, zeros):
        asc.reduce_max(dst, src, tmp, 100)
        asc.gather(dst, src, zeros, 0, 70)
        asc.brcb(dst, src, 1, asc.BrcbRepeatParams(1, 8))

    assert lanes_on_after(calls, "950") == list(range(10))


@pytest.mark.parametrize(("chip", "total"), [(None, 5050), ("310P", 1), ("950", 1)])
def test_reduce_sum_takes_an_outer_mask_only_on_a2(chip, total):
    def body(dst, src, tmp):
        asc.set_mask_count()
        asc.set_vector_mask(100, asc.float32, asc.MaskMode.COUNTER)
        asc.reduce_sum(dst, src, tmp, 1, is_set_mask=False)
        asc.set_mask_norm()

    assert run(body, chip, dst=full(8), src=iota(256, first=1), tmp=full(8)).dst[0] == total


def test_a_count_past_255_repeats_gathers_only_the_tail():
    arrays = {"dst": full(16400), "src": full(8, value=5), "at": full(16400, "uint32", 0)}
    out = run(lambda dst, src, at: asc.gather(dst, src, at, 0, 16400), **arrays)
    same(out.dst, [-1] * 16384 + [5] * 16)
    assert "256 does not fit its 8-bit field" in out.problems
    same(run(lambda dst, src, at: asc.gather(dst, src, at, 0, 16400), "950", **arrays).dst, [5] * 16400)


@pytest.mark.parametrize(("what", "neutral"), [("sum", 0), ("max", -np.inf), ("min", np.inf)])
def test_950_fills_data_blocks_that_the_mask_empties(what, neutral):
    call = getattr(asc, f"block_reduce_{what}")
    out = run(lambda dst, src: call(dst, src, 2, [0xFF00FF, 0], 1, 1, 8), "950", dst=full(16), src=iota(128))
    expected = getattr(iota(128).reshape(2, 8, 8), what)(axis=2)
    expected[:, [1, 3, 4, 5, 6, 7]] = neutral
    same(out.dst, expected.ravel())


def test_950_fills_empty_pairs_and_widens_integer_sums():
    out = run(lambda dst, src: asc.pair_reduce_sum(dst, src, 1, 4, 1, 1, 8), "950", dst=full(32), src=iota(64))
    same(out.dst, [1, 5] + [0] * 30)
    arrays = {"dst": full(2, "int32"), "src": full(256, "int16", 30000)}
    out = run(lambda dst, src: asc.whole_reduce_sum(dst, src, 128, 2, 1, 1, 8), "950", **arrays)
    same(out.dst, [3_840_000] * 2)
    assert not out.problems


@pytest.mark.parametrize(
    ("chip", "call", "overwritten"),
    [
        (None, lambda d, s, t: asc.reduce_max(d, s, t, 4 * 64 + 1), range(8)),
        (None, lambda d, s, t: asc.reduce_max(d, s, t, 65, True), range(2)),
        (None, lambda d, s, t: asc.reduce_max(d, s, t, 64, 33, 8, True), [*range(66), *range(72, 76), 80, 81]),
        ("310P", lambda d, s, t: asc.reduce_sum(d, s, t, 8 * 64 + 1), range(8)),
        ("950", lambda d, s, t: asc.reduce_sum(d, s, t, 256), []),
        ("950", lambda d, s, t: asc.reduce_sum(d, s, t, 257), range(5)),
        ("950", lambda d, s, t: asc.reduce_max(d, s, t, 1000, True), []),
    ],
)
def test_the_scratch_that_a_reduction_overwrites(chip, call, overwritten):
    out = run(lambda dst, src, tmp: call(dst, src, tmp), chip, dst=full(2), src=iota(4096), tmp=full(96))
    assert np.flatnonzero(~out.defined["tmp"]).tolist() == list(overwritten)


@pytest.mark.parametrize("chip", [None, "310P", "950"])
def test_an_index_counts_the_elements_that_a_stride_skips(chip):
    src = full(512)
    src[2 * 128 + 5] = 9
    out = run(lambda d, s, t: asc.reduce_max(d, s, t, 64, 4, 16, True), chip, d=full(2), s=src, t=full(32))
    assert out.d.view(np.uint32)[1] == 261


@pytest.mark.parametrize(("chip", "total"), [("A2", 2048), ("310P", 2048), ("950", 2050)])
def test_each_chip_adds_in_its_own_order(chip, total):
    src = np.zeros(512, "float16")
    src[[0, 1, 129] if chip != "310P" else [0, 256, 384]] = 2048, 1, 1
    arrays = {"dst": full(1, "float16"), "src": src, "tmp": full(16, "float16")}
    out = run(lambda dst, src, tmp: asc.reduce_sum(dst, src, tmp, 400), vizkit.Chip(1, 65536, chip), **arrays)
    same(out.dst, [total])


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_boundary_values(dtype):
    inf, nan, top = np.inf, np.nan, np.finfo(dtype).max
    table = [  # alternating lanes, then their sum, maximum and minimum
        ((-0.0, -0.0), -0.0, -0.0, -0.0),
        ((0.0, 0.0), 0.0, 0.0, 0.0),
        ((top, top), inf, top, top),
        ((-top, -top), -inf, -top, -top),
        ((inf, -inf), nan, inf, -inf),
        ((-inf, -inf), -inf, -inf, -inf),
        ((inf, nan), nan, nan, nan),
        ((1, -inf), -inf, 1, -inf),
    ]

    def body(dst, src, tmp):
        for row in range(len(table)):
            for column, call in enumerate((asc.reduce_sum, asc.reduce_max, asc.reduce_min)):
                call(dst[3 * row + column :], src[384 * row :], tmp, 50, 3, 8)

    src = np.array([np.tile(row[0], 192) for row in table], dtype)
    out, expected = run(body, dst=full(24, dtype), src=src, tmp=full(16, dtype)), np.ravel([row[1:] for row in table])
    same(out.dst, expected)
    same(np.signbit(out.dst[expected == 0]), np.signbit(expected[expected == 0]))


def test_950_searches_from_the_last_finite_number():
    out = run(lambda x: asc.reduce_max(x, x, x, 8), "950", x=full(8, "float16", -np.inf))
    assert out.x[0] == -65504


def in_counter_mode(x):
    asc.set_mask_count()
    asc.reduce_max(x, x, x, 100)
    asc.set_mask_norm()


def offsets(x):
    return x.reinterpret_cast(asc.uint32)[512:]


@pytest.mark.parametrize(
    ("chip", "dtype", "call", "said"),
    [
        (None, "float32", in_counter_mode, "call SetMaskNorm first"),
        (
            "310P",
            "float16",
            lambda x: asc.whole_reduce_min(x, x, 8, 1, 1, 1, 8, ONLY_INDEX),
            "no ORDER_ONLY_INDEX on 310P",
        ),
        ("950", "int16", lambda x: asc.whole_reduce_sum(x, x, 8, 1, 1, 1, 8), "up into int32"),
        ("950", "int64", lambda x: asc.reduce_max(x, x, x, 8, 1, 8), "only with a count"),
        ("950", "int8", lambda x: asc.gather(x[256:], x, offsets(x), 0, 8, 1, 8), "only with a count"),
        ("310P", "float32", lambda x: asc.gather(x[256:], x, offsets(x), 0, 8, 1, 256), "8-bit field"),
        (None, "float16", lambda x: asc.gather_mask(x, x, offsets(x), True, 8, asc.GatherMaskParams()), "uint16"),
        (None, "uint32", lambda x: asc.create_vec_index(x, 0, 4), "no uint32 form"),
        (None, "float32", lambda x: asc.create_vec_index(x, 0, 64, 257, 1, 8), "repeat_time = 257"),
        (None, "int64", lambda x: asc.arith_progression(x, 0, 1, 4), "no int64 form"),
    ],
)
def test_what_a_chip_cannot_take_is_a_finding(chip, dtype, call, said):
    found = vizkit.check(run(lambda x: call(x), chip, x=full(4096, dtype, 0)).trace)
    assert any(finding.code == "bad-parameter" and said in finding.message for finding in found)


@pytest.mark.parametrize(("block_stride", "codes"), [(1, ["ub-overflow"]), (2, [])])
def test_brcb_overwrites_the_reserved_ub_on_310p(block_stride, codes):
    def body(dst, src):
        kept = asc.LocalTensor(asc.float32, asc.TPosition.VECCALC, 248 * 1024, 64)
        asc.duplicate(kept, 1, 64)
        asc.brcb(dst, src, 1, asc.BrcbRepeatParams(block_stride, 8))
        asc.add(dst, dst, kept, 64)

    found = vizkit.check(run(body, "310P", dst=full(128), src=iota(8)).trace)
    assert [each.code for each in found if each.message.startswith("Brcb")] == codes
