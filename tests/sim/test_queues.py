import pytest

from tests.kernels import one_queue, trace_body, trace_scale
from vizkit import asc

VECIN, VECOUT = asc.TPosition.VECIN, asc.TPosition.VECOUT


def test_slots_lie_back_to_back_in_call_order():
    addresses = []

    def body(x, y):
        pipe, loaded, scratch, stored = asc.TPipe(), asc.TQue(VECIN), asc.TBuf(), asc.TQue(VECOUT)
        pipe.init_buffer(loaded, 2, 100)
        pipe.init_buffer(scratch, 33)
        pipe.init_buffer(stored, 1, 64)
        tensors = [loaded.alloc_tensor(asc.int8), loaded.alloc_tensor(asc.int8), scratch.get(asc.int8)]
        addresses.extend((each.get_phy_addr(), each.get_size()) for each in (*tensors, stored.alloc_tensor(asc.int8)))

    assert trace_body(body).ub_reserved[0] == 384
    assert addresses == [(0, 128), (128, 128), (256, 64), (320, 64)]


@pytest.mark.parametrize(
    ("slots", "taken", "waits"),
    [(2, [0, 1, 0, 1], [None, None, "V_MTE2", "V_MTE2"]), (1, [0] * 4, [None, *["V_MTE2"] * 3])],
)
def test_slots_go_round_robin_and_wait_for_their_own_last_free(slots, taken, waits):
    def body(x, y):
        queue = one_queue(slots)
        for _ in range(4):
            queue.enque(queue.alloc_tensor(asc.float32))
            queue.free_tensor(queue.deque(asc.float32))

    allocs = [event.params for event in trace_body(body).events if event.name == "AllocTensor"]
    assert [params["slot"] for params in allocs] == taken
    assert [params.get("flag") for params in allocs] == waits


@pytest.mark.parametrize(
    ("ends", "flags"),
    [
        ((asc.TPosition.GM, VECIN), ["MTE2_V", "MTE2_V", "V_MTE2"]),
        ((VECOUT, asc.TPosition.GM), ["V_MTE3", "V_MTE3", "MTE3_V"]),
        ((VECIN, VECOUT), ["MTE2_MTE3", "MTE2_MTE3", "MTE3_MTE2"]),
    ],
)
def test_the_flags_follow_the_queues_type(ends, flags):
    def body(x, y):
        queue = asc.TQueBind(*ends, 1)
        asc.TPipe().init_buffer(queue, 1, 32)
        queue.enque(queue.alloc_tensor(asc.float32))
        queue.free_tensor(queue.deque(asc.float32))

    assert [event.params["flag"] for event in trace_body(body).events[2:]] == flags


def test_queues_and_kernels_share_event_ids():
    fetched = []

    def body(x, y):
        queue = one_queue()
        queue.enque(queue.alloc_tensor(asc.float32))
        fetched.append(asc.get_tpipe_ptr().fetch_event_id(asc.HardEvent.MTE2_V))
        queue.deque(asc.float32)
        fetched.append(asc.get_tpipe_ptr().fetch_event_id(asc.HardEvent.MTE2_V))

    trace_body(body)
    assert fetched == [1, 0]


def test_buffers_take_their_variables_names():
    class Kernel:
        def __init__(self, pipe):
            self.inbox, self.many = asc.TQue(VECIN), [asc.TBuf(), asc.TBuf()]
            pipe.init_buffer(self.inbox, 1, 32)
            for buffer in self.many:
                pipe.init_buffer(buffer, 32)

    def body(x, y):
        kernel = Kernel(asc.TPipe())
        low, high = asc.LocalTensor(asc.float32, VECIN, 512, 8), asc.LocalTensor(asc.float32, VECIN, 544, 8)
        asc.add(high, low, kernel.many[1].get(asc.float32), 8)

    events = trace_body(body).events
    assert events[0].params["queue"] == "inbox"
    assert [region.buffer for region in (*events[-1].writes, *events[-1].reads)] == ["high", "low", "many[1]"]
    assert {event.params.get("queue") for event in trace_scale().events} == {"loaded", "scaled", None}


def test_buffers_that_share_a_name_are_numbered():
    def body(x, y):
        pipe = asc.TPipe()
        for name in ("a", "a#3", "a", "a", "a#2"):
            pipe.init_buffer(asc.TBuf(name=name), 32)

    assert [event.params["buffer"] for event in trace_body(body).events] == ["a", "a#3", "a#2", "a#4", "a#2#2"]
