"""TPipe's life, queues of depth 0, and EnQue with positions."""

import numpy as np
import pytest

import vizkit
from tests.analysis.findings import codes, found, queue, scratch
from tests.kernels import sync, trace_body
from vizkit import asc

GM, VECIN, VECOUT, VECCALC = (asc.TPosition[name] for name in ("GM", "VECIN", "VECOUT", "VECCALC"))
F32 = asc.float32


def two_phases(between):
    def body(x, y):
        pipe = asc.TPipe()
        for start in (0, 8):
            tile = scratch(32, "tile")
            asc.data_copy(tile, x[start:], 8)
            sync("MTE2_MTE3")
            asc.data_copy(y[start:], tile, 8)
            between(pipe)

    return trace_body(body, 16)


@pytest.mark.parametrize(
    ("between", "races", "reserved"),
    [
        (lambda pipe: pipe.reset(), True, 32),
        (lambda pipe: (pipe.destroy_without_pipe_all(), pipe.init()), True, 32),
        (lambda pipe: (pipe.destroy(), pipe.init()), False, 32),
        (lambda pipe: (asc.get_tpipe_ptr().destroy(), asc.TPipe()), False, 32),
        (lambda pipe: pipe.destroy(), False, 64),
    ],
)
def test_only_destroy_waits_for_all_pipes(between, races, reserved):
    trace = two_phases(between)
    assert codes(trace) == ({"pipe-race"} if races else set())
    assert trace.ub_reserved[0] == reserved


def test_reset_waits_for_freed_slots():
    def body(x, y):
        pipe = asc.TPipe()
        for start in (0, 8):
            through = asc.TQueBind(VECIN, VECOUT, 1)
            pipe.init_buffer(through, 1, 32)
            tile = through.alloc_tensor(F32)
            asc.data_copy(tile, x[start:], 8)
            through.enque(tile)
            asc.data_copy(y[start:], through.deque(F32), 8)
            through.free_tensor(tile)
            pipe.reset()

    assert not vizkit.check(trace_body(body, 16))


@pytest.mark.parametrize("restore", [asc.TPipe, asc.init_soc_state, lambda: asc.get_tpipe_ptr().reset()])
def test_atomics_and_the_mask_are_restored(restore):
    def body(x, y):
        asc.set_atomic_add(F32)
        asc.set_mask_count()
        asc.set_vector_mask(3, F32, asc.MaskMode.COUNTER)
        restore()
        tile = scratch(256, "tile")
        asc.duplicate(tile, 7, 64, 1, is_set_mask=False)
        sync("V_MTE3")
        asc.data_copy(x, tile, 64)
        asc.data_copy(y, tile, 64)

    trace = trace_body(body)
    assert (trace.outputs["x"] == 7).all()
    assert not vizkit.check(trace)


def test_a_second_pipe_hands_out_the_same_ub():
    addresses = []

    def body(x, y):
        for name in "ab":
            asc.TPipe()
            addresses.append(scratch(32, name).get_phy_addr())

    found(trace_body(body), "queue-misuse", "while another exists")
    assert addresses == [0, 0]


def test_an_in_place_deque_waits_for_its_own_tensor():
    def body(x, y):
        tiles, tensors = queue(slots=2, nbytes=32, depth=0), [asc.LocalTensor(F32), asc.LocalTensor(F32)]
        for start, tensor in zip((0, 8), tensors, strict=True):
            tiles.alloc_tensor(tensor)
            asc.data_copy(tensor, x[start:], 8)
            tiles.enque(tensor)
        for tensor in reversed(tensors):
            tiles.deque(tensor)
        asc.sub(tensors[0], *tensors, 8)
        sync("V_MTE3")
        asc.data_copy(y, tensors[0], 8)
        asc.data_copy(y[8:], tensors[0], 8)
        for tensor in tensors:
            tiles.free_tensor(tensor)

    trace = trace_body(body, 16)
    np.testing.assert_array_equal(trace.outputs["y"], -8)
    assert not vizkit.check(trace)


def test_an_in_place_deque_with_no_enque_hangs():
    def body(x, y):
        tiles = queue(depth=0)
        tiles.deque(tiles.alloc_tensor(asc.LocalTensor(F32)))

    trace = trace_body(body)
    found(trace, "queue-misuse", "is not queued")
    found(trace, "hang", "DeQue")


def test_in_place_slots_keep_their_event_ids():
    fetched = []

    def body(x, y):
        queue(slots=3, depth=0)
        fetched.extend(asc.get_tpipe_ptr().fetch_event_id(asc.HardEvent[flag]) for flag in ("MTE2_V", "V_MTE2"))
        queue(slots=6, depth=0, name="more")

    found(trace_body(body), "queue-misuse", "finds no free MTE2_V event id")
    assert fetched == [3, 3]


@pytest.mark.parametrize(
    ("depth", "call"),
    [
        (0, lambda tiles: tiles.alloc_tensor(F32)),
        (0, lambda tiles: tiles.has_tensor_in_que()),
        (0, lambda tiles: tiles.free_all_event()),
        (0, lambda tiles: tiles.enque(tiles.alloc_tensor(asc.LocalTensor(F32)), GM, VECIN)),
        (1, lambda tiles: tiles.alloc_tensor(asc.LocalTensor(F32))),
        (1, lambda tiles: tiles.deque(asc.LocalTensor(F32))),
    ],
)
def test_a_form_for_another_depth_is_refused(depth, call):
    with pytest.raises(vizkit.InputError, match=f"depth {depth}"):
        trace_body(lambda x, y: call(queue(depth=depth)))


def hand_over(enque_at, deque_at, **options):
    def body(x, y):
        through = asc.TQueBind(VECIN, VECOUT, 1)
        asc.TPipe().init_buffer(through, 1, 32)
        through.enque(through.alloc_tensor(F32), *enque_at)
        through.free_tensor(through.deque(F32, *deque_at))

    return trace_body(body, **options)


@pytest.mark.parametrize("position", [VECIN, VECOUT, VECCALC])
def test_positions_pick_the_flag_by_their_memories(position):
    for ends, flag in (((GM, position), "MTE2_V"), ((position, GM), "V_MTE3"), ((position, VECOUT), "MTE2_MTE3")):
        trace = hand_over(ends, ends)
        assert [event.params["flag"] for event in trace.events[2:]] == [flag, flag, "MTE3_MTE2"]
        assert "queue-misuse" not in codes(trace)


def test_deque_needs_the_positions_of_its_enque():
    found(hand_over((GM, VECIN), ()), "queue-misuse", "waits for MTE2_MTE3", "set MTE2_V")
    with pytest.raises(vizkit.InputError, match="at most one of them GM"):
        hand_over((GM, GM), ())


def test_a_queue_may_take_the_id_of_a_flag_that_is_up():
    def body(x, y):
        tiles = queue()
        asc.set_flag(asc.HardEvent.V_MTE2, 0)
        tiles.free_tensor(tiles.alloc_tensor(F32))
        asc.wait_flag(asc.HardEvent.V_MTE2, 0)

    found(trace_body(body), "hang", "while a SetFlag has it up", severity="warning")
    assert "hang" not in codes(trace_body(body, chip="950"))
