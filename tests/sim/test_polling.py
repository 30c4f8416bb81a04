"""Blocks that wait for each other by polling a flag in GM."""

import numpy as np
import pytest

import vizkit
from tests.analysis.findings import codes, found
from tests.kernels import gm, sync, ub
from vizkit import asc

SLOT = 16  # int32 in a cache line


def clean(tensor):
    asc.data_cache_clean_and_invalid(asc.CacheLine.SINGLE_CACHE_LINE, tensor)


def put(target, value, address):
    tile = ub(address, 8, asc.int32)
    asc.duplicate(tile, value, 8)
    sync("V_MTE3")
    asc.data_copy(target, tile, 8)


def poll_by_copy(flag, wanted=1):
    tile = ub(256, 8, asc.int32)
    while True:
        asc.data_copy(tile, flag, 8)
        sync("MTE2_S")
        if tile.get_value(0) >= wanted:
            return


def poll_by_scalar(flag, wanted=1):
    while flag.get_value(0) < wanted:
        clean(flag)


def poll_with_a_first_try(flag, wanted=1):
    value = flag.get_value(0)
    while value < wanted:
        clean(flag)
        value = flag.get_value(0)


def poll_cleaning_another_line(flag):
    while flag.get_value(0) < 1:
        clean(flag[SLOT:])


def read_once(flag):
    clean(flag)
    flag.get_value(0)


def read_many_times(flag):
    for _ in range(64):
        read_once(flag)


def launch(kernel, blocks, **options):
    def bound(data, flags, y):
        kernel(asc.get_block_idx(), gm(data), gm(flags), gm(y))

    arguments = {name: np.zeros((blocks, SLOT), "int32") for name in ("data", "flags", "y")}
    return vizkit.launch(bound, arguments, block_dim=blocks, **options)


def relay(poll, step, blocks=3, barrier=True, silent=None, **options):
    """Each block waits for its neighbour, adds 1 to the neighbour's number, and raises its own flag."""

    def kernel(me, data, flags, y):
        tile = ub(0, 8, asc.int32)
        if 0 <= me + step < blocks:
            poll(flags[SLOT * (me + step) :])
            asc.data_copy(tile, data[SLOT * (me + step) :], 8)
            sync("MTE2_V")
        else:
            asc.duplicate(tile, 0, 8)
        asc.adds(tile, tile, 1, 8)
        sync("V_MTE3")
        asc.data_copy(data[SLOT * me :], tile, 8)
        if barrier:
            asc.pipe_barrier(asc.PipeID.PIPE_MTE3)
        if me != silent:
            put(flags[SLOT * me :], 1, 64)

    return launch(kernel, blocks, **options)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("poll", [poll_by_copy, poll_by_scalar, poll_with_a_first_try])
def test_a_flag_orders_what_its_writer_had_completed(poll, step):
    trace = relay(poll, step)
    assert trace.outputs["data"][:, 0].tolist() == [1, 2, 3][::-step]
    assert not codes(trace)
    assert len(trace.events) < 100
    uncovered = relay(poll, step, barrier=False)
    assert len(vizkit.check(uncovered)) == 1
    found(uncovered, "cross-core-race", "bytes of data", "barrier missing")


def test_polls_survive_saving(tmp_path):
    relay(poll_by_copy, 1).save(tmp_path / "relay.vkt")
    trace = vizkit.load(tmp_path / "relay.vkt")
    assert not codes(trace)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("read", [read_once, read_many_times])
def test_a_read_that_does_not_wait_is_no_poll(read, step):
    trace = relay(read, step)
    assert codes(trace) == {"cross-core-race"}
    found(trace, "cross-core-race", "bytes of data")
    found(trace, "cross-core-race", "bytes of flags")


def test_a_poll_that_nobody_answers():
    trace = relay(poll_by_copy, -1, blocks=8, silent=1)
    assert trace.stopped == (2, 3, 4, 5, 6, 7)
    assert codes(trace) == {"hang"}
    found(trace, "hang", "polls flags[1, 0:8]", "tile.get_value(0) >= wanted", "6 times")


def test_a_poll_of_a_stale_line_hangs_even_if_the_writer_is_an_earlier_block():
    trace = relay(poll_cleaning_another_line, -1, blocks=2)
    found(trace, "hang", "stale cache line", "while flag.get_value(0) < 1")


def test_more_blocks_than_cores():
    chip = vizkit.Chip(cores=2)
    found(relay(poll_by_scalar, 1, blocks=4, chip=chip), "hang", "block 2 cannot start", "flag.get_value(0) < wanted")
    trace = relay(poll_by_scalar, -1, blocks=7, chip=chip)
    assert not codes(trace)
    assert trace.outputs["data"][:, 0].tolist() == [1, 2, 3, 4, 5, 6, 7]


def test_a_trace_of_some_blocks_claims_no_hang(monkeypatch):
    def kernel(flags):
        if asc.get_block_idx() == 0:
            poll_by_copy(gm(flags))
        elif asc.get_block_idx() == 2:
            put(gm(flags), 1, 0)
        asc.sync_all()

    whole = vizkit.launch(kernel, {"flags": np.zeros(8, "int32")}, block_dim=3, blocks=[0])
    assert (whole.blocks, codes(whole)) == ((0, 1, 2), set())
    monkeypatch.setenv("VIZKIT_MAX_EVENTS", "100000")
    some = vizkit.launch(kernel, {"flags": np.zeros(8, "int32")}, block_dim=40, blocks=[0, 1])
    assert codes(some) == {"unchecked"}


@pytest.mark.parametrize(("wanted", "racing"), [(3, False), (2, True)])
def test_a_counter_covers_the_blocks_that_it_has_counted(wanted, racing):
    def kernel(me, data, flags, y):
        if me == 3:
            poll_by_copy(flags, wanted)
            asc.data_copy(ub(0, 3 * SLOT, asc.int32), data, 3 * SLOT)
            return
        put(data[SLOT * me :], me, 0)
        asc.pipe_barrier(asc.PipeID.PIPE_MTE3)
        asc.set_atomic_add(asc.int32)
        put(flags, 1, 64)
        asc.set_atomic_none()

    assert codes(launch(kernel, 4)) == ({"cross-core-race"} if racing else set())


def test_a_barrier_made_of_flags():
    def kernel(me, data, flags, y):
        seen, tile = ub(512, 6 * SLOT, asc.int32), ub(128, 8, asc.int32)
        for turn in range(1, 7):
            if turn % 2:
                put(data[SLOT * me :], 10 * turn + me, 0)
            else:
                asc.data_copy(tile, data[SLOT * ((me + 1) % 6) :], 8)
                sync("MTE2_MTE3")
                asc.data_copy(y[SLOT * me :], tile, 8)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
            put(flags[SLOT * me :], turn, 64)
            sync("MTE3_MTE2")
            lowest = 0
            while lowest < turn:
                asc.data_copy(seen, flags, 6 * SLOT)
                lowest = min(seen.get_value(SLOT * block) for block in range(6))
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)

    trace = launch(kernel, 6)
    assert not codes(trace)
    assert trace.outputs["y"][:, 0].tolist() == [51, 52, 53, 54, 55, 50]


@pytest.mark.parametrize("late", [False, True])
def test_a_scalar_flag_covers_the_stores_before_it(late, capsys):
    def kernel(me, data, flags, y):
        print("block", me)
        if me == 0:
            for tensor in (flags, data) if late else (data, flags):
                tensor.set_value(0, 1)
            asc.data_cache_clean_and_invalid(asc.CacheLine.ENTIRE_DATA_CACHE, data)
        else:
            poll_by_scalar(flags)
            y.set_value(0, data.get_value(0))

    assert codes(launch(kernel, 2)) == ({"cross-core-race"} if late else set())
    assert capsys.readouterr().out == "block 0\nblock 1\n"


@pytest.mark.parametrize(("step", "blocks", "cores"), [(1, 3, 3), (-1, 5, 2)])
def test_the_timeline_waits_for_the_flag(step, blocks, cores):
    trace = relay(poll_by_copy, step, blocks, chip=vizkit.Chip(cores=cores))
    estimate = vizkit.timeline(trace)
    for block in range(blocks):
        if 0 <= block + step < blocks:
            raised = max(event.index for event in trace.events if event.block == block + step)
            added = next(event.index for event in trace.events if event.block == block and event.name == "Adds")
            assert estimate.start[added] > estimate.end[raised]


def test_a_long_loop_over_the_same_addresses_is_no_hang_while_its_values_change():
    def kernel(me, data, flags, y):
        tile, total = ub(0, 8, asc.int32), ub(32, 512, asc.int32)
        asc.duplicate(total, 0, 512)
        for _ in range(280 * me):
            asc.data_copy(tile, data, 8)
            asc.adds(total, total, 1, 512)
            last = [total.get_value(at) for at in range(512)][-1]
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        y.set_value(SLOT * me, last if me else 0)

    trace = launch(kernel, 2)
    assert (trace.stopped, trace.outputs["y"][1, 0]) == ((), 280)
