import itertools

import numpy as np
import pytest

import vizkit
from tests.kernels import gm, one_queue, sync, trace_body, trace_scale, ub
from vizkit import asc


def pass_along(x, y):
    """Each block reads what the next one wrote before the barrier."""
    block, tile = asc.get_block_idx(), ub(0, 8, name="tile")
    asc.duplicate(tile, float(block), 8)
    asc.data_copy(x[8 * block :], tile, 8)
    asc.sync_all()
    asc.data_copy(tile, x[8 * ((block + 1) % 4) :], 8)
    asc.data_copy(y[8 * block :], tile, 8)


def test_sync_all_holds_every_block_and_replay_crosses_it():
    trace = trace_body(pass_along, 32, block_dim=4)
    assert trace.outputs["y"][::8].tolist() == [1, 2, 3, 0]
    assert trace.read_ub("tile", block=0).tolist() == [1] * 8


def test_sync_all_hangs_without_every_block_on_a_core():
    assert trace_body(pass_along, block_dim=4, chip=vizkit.Chip(cores=2)).stopped == (0, 1, 2, 3)
    assert trace_body(lambda x, y: asc.get_block_idx() or asc.sync_all(), block_dim=2).stopped == (0,)


def exhaust(x, y):
    queue = one_queue(2)
    for _ in range(3):
        queue.alloc_tensor(asc.float32)


def same_tile_for_ever(x, y):
    tile = ub(0, 8)
    while True:
        asc.data_copy(tile, x, 8)


def past_the_end_for_ever(x, y):
    tile = ub(0, 8)
    for start in itertools.count(0, 8):
        asc.data_copy(tile, x[start:], 8)


def nothing_for_ever(x, y):
    while True:
        sync("MTE2_V")


@pytest.mark.parametrize(
    ("body", "last_calls"),
    [
        (exhaust, {"AllocTensor"}),
        (lambda x, y: one_queue().deque(asc.float32), {"DeQue"}),
        (lambda x, y: asc.TQue().alloc_tensor(asc.float32), {"AllocTensor"}),
        (lambda x, y: asc.wait_flag(asc.HardEvent.V_S), {"WaitFlag"}),
        (same_tile_for_ever, {"DataCopy"}),
        (past_the_end_for_ever, {"DataCopy"}),
        (nothing_for_ever, {"SetFlag", "WaitFlag"}),
    ],
)
def test_a_hang_stops_that_block_alone_and_keeps_its_events(body, last_calls):
    trace = trace_body(lambda x, y: y.set_value(0, 7.0) if asc.get_block_idx() else body(x, y), block_dim=2)
    assert trace.stopped == (0,)
    assert trace.events[-2].name in last_calls
    assert trace.outputs["y"][0] == 7


def test_an_exception_is_raised_with_its_block_and_tile():
    def body(x, y):
        for row in range(3):
            with asc.tile(row=row):
                sync("V_S")
                assert (asc.get_block_idx(), row) != (1, 2)

    with pytest.raises(AssertionError) as raised:
        trace_body(body, block_dim=3)
    assert raised.value.__notes__ == ["in block 1 of 3, tile 2"]


def test_chosen_blocks_write_only_their_share():
    trace = trace_scale(blocks=[0, -1])
    assert trace.blocks == (0, 3)
    np.testing.assert_array_equal(np.flatnonzero(trace.defined["y"]), np.r_[0:256, 768:1000])


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ({"xx": 1}, {}, "no parameter 'xx'. Did you mean x"),
        ({}, {}, "needs a value for x"),
        ({"x": [1, 2]}, {}, "needs an array"),
        ({"x": np.zeros(2)}, {}, "x: dtype float64 is not simulated"),
        ({"x": np.zeros(2, "f")}, {"block_dim": 0}, "block_dim must be from 1"),
        ({"x": np.zeros(2, "f")}, {"blocks": [1]}, "blocks from 0 to 0"),
        ({"x": np.zeros(2, "f")}, {"expected": {"x": np.zeros(3)}}, r"but x is float32\[2\]"),
        ({"x": np.zeros(2, "f")}, {"chip": "920Z"}, "920Z"),
    ],
)
def test_bad_launches_are_refused(arguments, options, message):
    def kernel(x: asc.GlobalAddress):
        gm(x)

    with pytest.raises(vizkit.InputError, match=message):
        vizkit.launch(kernel, arguments, **options)


def test_the_api_outside_a_launch_says_how_to_launch():
    with pytest.raises(vizkit.InputError, match=r"vizkit\.launch"):
        asc.get_block_idx()
