"""Reductions: their order of addition, where results land, and what they leave behind."""

import numpy as np
import pytest

import vizkit
from tests.isa.bench import full, iota, run, same
from vizkit import asc

SHUFFLED = np.random.default_rng(0).permutation(256).astype("float32")


def test_a_sum_is_a_tree():
    out = run(
        lambda dst, src: asc.whole_reduce_sum(dst, src, 4, 1, 1, 1, 8),
        dst=full(1, "float16"),
        src=np.float16([2048, 1, 1, 1]),
    )
    same(out.dst, [2050])


def test_whole_reduce_strides_count_results():
    out = run(lambda dst, src: asc.whole_reduce_sum(dst, src, 4, 3, 2, 1, 1), dst=full(6), src=iota(64))
    same(out.dst, [6, -1, 38, -1, 70, -1])


def test_the_count_form_adds_repeats_in_order_and_the_repeat_form_as_a_tree():
    src = np.zeros((4, 128), "float16")
    src[:, 0] = 2048, 1, 1, 1
    arrays = {"dst": full(1, "float16"), "src": src, "tmp": full(8, "float16")}
    counted = run(lambda dst, src, tmp: asc.reduce_sum(dst, src, tmp, 512), **arrays)
    repeated = run(lambda dst, src, tmp: asc.reduce_sum(dst, src, tmp, 128, 4, 8), **arrays)
    same([counted.dst, repeated.dst], [[2048], [2050]])
    same(counted.tmp, [-1] * 8)
    same(repeated.defined["tmp"], [0] * 4 + [1] * 4)


@pytest.mark.parametrize(("family", "flags"), [("A2", ["V_S", "S_V", "S_MTE3"]), ("950", ["V_S"])])
def test_reduce_sum_orders_the_pipes_that_the_library_orders(family, flags):
    out = run(lambda x: asc.reduce_sum(x, x, x, 100), chip=vizkit.Chip(1, 4096, family), x=iota(100))
    assert out.x[0] == 4950
    assert [event.params["flag"] for event in out.events if event.name == "WaitFlag"] == flags
    assert {event.parent for event in out.events} == {"ReduceSum"}
    assert not out.trace.recording.faults


def test_reduce_max_gives_the_first_index_as_bits():
    out = run(
        lambda dst, src, tmp: asc.reduce_max(dst, src, tmp, 5, True),
        dst=full(2),
        src=np.float32([3, 1, 7, 7, 2]),
        tmp=full(8),
    )
    assert (out.dst[0], out.dst.view(np.uint32)[1]) == (7, 2)


def test_the_result_may_lie_in_the_scratch():
    out = run(lambda tmp, src: asc.reduce_min(tmp, src, tmp, count=256, cal_index=True), tmp=full(16), src=SHUFFLED)
    assert (out.tmp[0], out.tmp.view(np.uint32)[1]) == (0, SHUFFLED.argmin())
    same(out.defined["tmp"], [1, 1] + [0] * 8 + [1] * 6)


@pytest.mark.parametrize("order", asc.ReduceOrder)
@pytest.mark.parametrize("what", ["max", "min"])
def test_whole_reduce_orders(what, order):
    call, rows = getattr(asc, f"whole_reduce_{what}"), SHUFFLED.reshape(4, 64)[:, :50]
    out = run(lambda dst, src: call(dst, src, 50, 4, 1, 1, 8, order), dst=full(8), src=SHUFFLED)
    values, indices = getattr(rows, what)(axis=1).view(np.uint32), getattr(rows, f"arg{what}")(axis=1)
    expected = np.transpose([[values, indices], [indices, values], [values], [indices]][order]).ravel()
    same(out.dst.view(np.uint32)[: expected.size], expected)


@pytest.mark.parametrize("what", ["sum", "max", "min"])
def test_block_reduce_skips_data_blocks_that_the_mask_empties(what):
    out = run(
        lambda dst, src: getattr(asc, f"block_reduce_{what}")(dst, src, 4, 48, 1, 1, 8), dst=full(32), src=SHUFFLED
    )
    expected = getattr(SHUFFLED.reshape(4, 8, 8), what)(axis=2)
    expected[:, 6:] = -1
    same(out.dst, expected.ravel())


def test_pair_reduce():
    out = run(lambda dst, src: asc.pair_reduce_sum(dst, src, 4, 64, 1, 1, 8), dst=full(128), src=SHUFFLED)
    same(out.dst, SHUFFLED[::2] + SHUFFLED[1::2])


def test_one_undefined_lane_spoils_only_its_own_sum():
    def body(dst, src):
        asc.duplicate(src, 1, 127)
        asc.whole_reduce_sum(dst, src, 64, 2, 1, 1, 8)

    same(run(body, dst=full(2), src=vizkit.empty((128,), "float32")).defined["dst"], [1, 0])
