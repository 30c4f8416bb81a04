"""A core kind that exists only here, with other memories and pipes, is traced and checked from its declaration."""

from dataclasses import replace

import numpy as np
import pytest

import vizkit
from vizkit import asc
from vizkit.machine.description import GM, CoreKind, KernelType, LocalMemory, Machine, Pipe, Position, Route
from vizkit.machine.families import machine_of
from vizkit.trace.replay import replay_to

RELAY = CoreKind(
    name="relay",
    memories=(LocalMemory("INBOX", 1024, alignment=128), LocalMemory("OUTBOX", 256, alignment=64)),
    positions=(Position("VECIN", "INBOX", GM, "VECIN"), Position("VECOUT", "OUTBOX", "VECOUT", GM)),
    default_position="VECIN",
    pipes=(
        Pipe("S", "scalar unit", in_order=True),
        Pipe("IDLE", "does nothing"),
        Pipe("LOAD", "copies GM to INBOX"),
        Pipe("HOP", "copies INBOX to OUTBOX"),
        Pipe("STORE", "copies OUTBOX to GM"),
    ),
    scalar_pipe="S",
    routes=(
        Route("load", GM, "INBOX", pipe="LOAD", event_kind="copy_in", queue_flag="LOAD_HOP"),
        Route("hop", "INBOX", "OUTBOX", pipe="HOP", event_kind="vector", queue_flag="HOP_STORE"),
        Route("store", "OUTBOX", GM, pipe="STORE", event_kind="copy_out", queue_flag="HOP_STORE"),
    ),
    flags=("LOAD_HOP", "HOP_LOAD", "HOP_STORE", "STORE_HOP"),
    event_ids=2,
    queues_share_event_ids=True,
    max_slots=8,
    auto_sync_pairs=(),
)
MACHINE = Machine(family="A2", core_kinds=(RELAY,), kernel_types=(KernelType("relay", ("relay",)),))
X = np.arange(96, dtype=np.float32)


@pytest.fixture(autouse=True)
def relay_machine(monkeypatch):
    monkeypatch.setattr("vizkit.sim.launch.machine_of", lambda family, ub_bytes: MACHINE)


def relay(x, y, mistake):
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x + 48 * asc.get_block_idx())
    y_gm.set_global_buffer(y + 48 * asc.get_block_idx())
    pipe, inbox, outbox = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(inbox, 2, 192 if mistake == "misaligned" else 96)
    pipe.init_buffer(outbox, 2, 96)
    if mistake == "too large":
        pipe.init_buffer(asc.TBuf(asc.TPosition.VECOUT), 64)
    for start in (0, 24):
        arrived = inbox.alloc_tensor(asc.float32)
        skipped = 16 if mistake == "misaligned" else 0
        asc.data_copy(arrived[skipped:], x_gm[start:], 24)
        if mistake != "no queue":
            inbox.enque(arrived)
            arrived = inbox.deque(asc.float32)
        leaving = outbox.alloc_tensor(asc.float32)
        asc.data_copy(leaving, arrived[skipped:], 24)
        if mistake == "no route":
            asc.data_copy(y_gm, arrived, 24)
        if mistake == "no such pipe":
            asc.adds(leaving, leaving, 1, 24)
        if mistake == "no such flag":
            asc.set_flag(asc.HardEvent.MTE2_S, 0)
        if mistake == "no such position":
            pipe.init_buffer(asc.TBuf(asc.TPosition.VECCALC), 32)
        outbox.enque(leaving)
        inbox.free_tensor(arrived)
        leaving = outbox.deque(asc.float32)
        asc.data_copy(y_gm[start:], leaving, 24)
        outbox.free_tensor(leaving)


def trace_relay(mistake=""):
    arguments = {"x": X, "y": vizkit.empty(X.shape, X.dtype), "mistake": mistake}
    return vizkit.launch(relay, arguments, block_dim=2, expected={"y": X})


def test_copies_take_the_declared_routes_and_queues_the_declared_flags():
    trace = trace_relay()
    np.testing.assert_array_equal(trace.outputs["y"], X)
    copies = [(each.reads[0].space, each.pipe, each.writes[0].space) for each in trace.events if each.writes]
    assert copies == [("GM", "LOAD", "INBOX"), ("INBOX", "HOP", "OUTBOX"), ("OUTBOX", "STORE", "GM")] * 4
    assert [each.params["flag"] for each in trace.events if each.name == "EnQue"] == ["LOAD_HOP", "HOP_STORE"] * 4
    assert [each.tile for each in trace.events if each.pipe == "LOAD" and each.writes] == [0, 1, 0, 1]


def test_each_memory_is_handed_out_and_replayed_by_itself():
    trace = trace_relay()
    recording = trace.recording
    slots = [(each.space, each.address, each.nbytes) for each in recording.buffers if each.block == 1]
    assert slots == [("INBOX", 0, 128), ("INBOX", 128, 128), ("OUTBOX", 0, 128), ("OUTBOX", 128, 128)]
    last_load = max(each.index for each in trace.events if each.pipe == "LOAD" and each.writes)
    replay = replay_to(recording, last_load)
    inbox, outbox = (replay.local(1, space).whole().view(np.float32) for space in ("INBOX", "OUTBOX"))
    np.testing.assert_array_equal(inbox[32:56], X[72:])
    np.testing.assert_array_equal(outbox[:24], X[48:72])
    assert (inbox.nbytes, outbox.nbytes) == (1024, 256)
    assert not np.array_equal(outbox[32:56], X[72:])


def test_a_sound_kernel_is_clean():
    assert not list(vizkit.check(trace_relay()))


@pytest.mark.parametrize(
    ("mistake", "code", "words"),
    [
        ("no queue", "pipe-race", "Missing flag: LOAD_HOP"),
        ("misaligned", "misaligned", "128"),
        ("too large", "ub-overflow", "OUTBOX"),
    ],
)
def test_the_checks_follow_the_declaration(mistake, code, words):
    findings = list(vizkit.check(trace_relay(mistake)))
    assert {finding.code for finding in findings} == {code}
    assert words in str(findings[0])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("no route", "cannot copy from INBOX to GM"),
        ("no such pipe", "Adds needs the pipe V, which a relay core does not have"),
        ("no such flag", "SetFlag needs the pipe MTE2"),
        ("no such position", "relay core has no memory at the position VECCALC"),
    ],
)
def test_what_the_core_lacks_is_refused_by_name(mistake, message):
    with pytest.raises(vizkit.InputError, match=message):
        trace_relay(mistake)


@pytest.mark.parametrize(
    ("change", "missing"),
    [
        ({"pipes": RELAY.pipes[:-1]}, "pipe STORE"),
        ({"memories": RELAY.memories[:1]}, "memory OUTBOX"),
        ({"flags": RELAY.flags[:-1]}, "flag STORE_HOP"),
    ],
)
def test_a_declaration_with_a_missing_part_is_an_error(change, missing):
    with pytest.raises(ValueError, match=missing):
        replace(RELAY, **change)


def test_a_mixed_launch_starts_each_kind_with_its_own_indices_and_memories(monkeypatch):
    vector = machine_of("A2", 1024).core_kind("vector")
    mixed = KernelType("mixed", ("relay", "vector", "vector"), chip_cores=2)
    machine = Machine(family="A2", core_kinds=(RELAY, vector), kernel_types=(mixed,))
    monkeypatch.setattr("vizkit.sim.launch.machine_of", lambda family, ub_bytes: machine)

    def kernel(x, y, z):
        if not asc.ascend_is_aiv():
            relay(x, y, "")
            return
        z_gm = asc.GlobalTensor()
        z_gm.set_global_buffer(z + 16 * asc.get_block_idx())
        pipe, queue = asc.TPipe(), asc.TQue(asc.TPosition.VECOUT, 1)
        pipe.init_buffer(queue, 1, 64)
        tile = queue.alloc_tensor(asc.float32)
        asc.duplicate(tile, 10 * asc.get_block_idx() + asc.get_sub_block_idx(), 16)
        queue.enque(tile)
        tile = queue.deque(asc.float32)
        asc.data_copy(z_gm, tile, 16)
        queue.free_tensor(tile)

    outputs = {"y": vizkit.empty(X.shape, X.dtype), "z": vizkit.empty((4, 16), "float32")}
    trace = vizkit.launch(kernel, {"x": X, **outputs}, block_dim=2)
    np.testing.assert_array_equal(trace.outputs["y"], X)
    assert trace.outputs["z"][:, 0].tolist() == [0, 11, 20, 31]
    stores = {each.block: each.pipe for each in trace.events if each.kind == "copy_out"}
    assert list(stores.values()) == ["STORE", "MTE3", "MTE3"] * 2
    busy = vizkit.timeline(trace).busy
    assert [tuple(busy[row]) for row in range(6)] == [RELAY.pipe_names, vector.pipe_names, vector.pipe_names] * 2
    assert not list(vizkit.check(trace))
