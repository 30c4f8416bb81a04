"""The estimate, against published cycle counts and the rules of flags and barriers."""

import io
import itertools
import json
from collections import defaultdict

import numpy as np
import pytest

import vizkit
from tests.views import kernels
from vizkit import asc
from vizkit.analysis.memory.accesses import Accesses
from vizkit.analysis.order.conflicts import conflicts, touches_by_block
from vizkit.analysis.timeline import Stall, timeline
from vizkit.analysis.timeline.perfetto import write_perfetto
from vizkit.analysis.timeline.stalls import Stalls
from vizkit.trace import Events


def bound(address):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address)
    return tensor


def scratch(pipe, dtype, nbytes):
    buffer = asc.TBuf(asc.TPosition.VECCALC)
    pipe.init_buffer(buffer, nbytes)
    return buffer.get(dtype)


def run(body, dtype="float32", block_dim=1, **options):
    """Launch body(gm, a, b, c), where those are buffers of 32 KiB."""

    @asc.jit
    def kernel(x):
        pipe = asc.TPipe()
        body(bound(x), *(scratch(pipe, x.dtype, 32768) for _ in range(3)))

    return vizkit.launch(kernel, {"x": vizkit.TensorSpec((1 << 17,), dtype)}, block_dim=block_dim, **options).recording


def last_cycles(recording):
    estimate = timeline(recording)
    return estimate.end[-1] - estimate.start[-1]


@asc.jit
def add(x, y, z, tile_len, tiles, slots):
    pipe, positions = asc.TPipe(), (asc.TPosition.VECIN, asc.TPosition.VECIN, asc.TPosition.VECOUT)
    left, right, sums = queues = [asc.TQue(position, slots) for position in positions]
    for queue in queues:
        pipe.init_buffer(queue, slots, tile_len * 2)
    for tile in range(tiles):
        start = (asc.get_block_idx() * tiles + tile) * tile_len
        for queue, address in ((left, x), (right, y)):
            loaded = queue.alloc_tensor(x.dtype)
            asc.data_copy(loaded, bound(address)[start:], tile_len)
            queue.enque(loaded)
        a, b, c = left.deque(x.dtype), right.deque(x.dtype), sums.alloc_tensor(x.dtype)
        asc.add(c, a, b, tile_len)
        sums.enque(c)
        left.free_tensor(a)
        right.free_tensor(b)
        c = sums.deque(x.dtype)
        asc.data_copy(bound(z)[start:], c, tile_len)
        sums.free_tensor(c)


def added(block_dim, tile_len, slots, tiles=32, **options):
    spec = vizkit.TensorSpec((block_dim * tiles * tile_len,), "float16")
    arguments = {"x": spec, "y": spec, "z": vizkit.empty(spec.shape, "float16")}
    arguments |= {"tile_len": tile_len, "tiles": tiles, "slots": slots}
    return vizkit.launch(add, arguments, block_dim=block_dim, **options).recording


# Cycle counts from pto-isa's cost-model tests and asc-devkit's profiles. "rows" is 64 rows of 64 elements.
@pytest.mark.parametrize(
    ("name", "dtype", "size", "reference"),
    [
        *[("add", "float32", 4096, 160), ("add", "float16", 4096, 92), ("add", "int16", "rows", 167)],
        *[("add", "float16", 4096, 86), ("sub", "float32", 4096, 153), ("mul", "float32", 4096, 168)],
        *[("mul", "int32", 4096, 152), ("mul", "int16", "rows", 168), ("max", "int32", 4096, 151)],
        *[("max", "float16", "rows", 167), ("div", "float32", 4096, 288), ("adds", "float32", 2048, 57)],
        *[("mins", "float32", 4096, 87), ("mins", "float16", 4096, 55), ("exp", "float32", 4096, 159)],
        *[("sqrt", "float32", 4096, 160), ("sqrt", "float16", 4096, 160), ("rsqrt", "float32", 4096, 92)],
        *[("cast", "float32", 256, 33), ("whole_reduce_sum", "float32", 4096, 492)],
        *[("whole_reduce_max", "float32", 4096, 480), ("whole_reduce_max", "float16", 8192, 481)],
    ],
)
def test_vector_instructions_match_published_counts(name, dtype, size, reference):
    def body(_, a, b, c):
        call = getattr(asc, name)
        if size == "rows":
            call(c, a, b, 64, 64, asc.BinaryRepeatParams(1, 1, 1, 4, 4, 4))
        elif name == "cast":
            call(c.reinterpret_cast(asc.float16), a, asc.RoundMode.CAST_NONE, size)
        elif name.startswith("whole"):
            call(c, a, size // 64, 64, 1, 1, 8)
        else:
            call(c, a, *{"adds": [1], "mins": [1], "exp": [], "sqrt": [], "rsqrt": []}.get(name, [b]), size)

    assert last_cycles(run(body, dtype)) == pytest.approx(reference, rel=0.1)


# No measured count is published for these two. Gather's rate is the vendor's peak, and Select's its auto-tiler's.
@pytest.mark.parametrize("length", [2048, 8192])
def test_gather_and_select_run_at_the_published_rates(length):
    def gather(_, a, b, c):
        offsets = b.reinterpret_cast(asc.uint32)
        asc.duplicate(offsets, 0, length)
        asc.gather(c, a, offsets, 0, length)

    def select(_, a, b, c):
        asc.select(c, b.reinterpret_cast(asc.uint8), a, a, asc.SelMode.VSEL_TENSOR_TENSOR_MODE, length)

    assert last_cycles(run(gather)) == pytest.approx(length / 5, rel=0.1)
    assert last_cycles(run(select)) == pytest.approx(45 + 1.5 * length / 64, rel=0.1)


def test_sources_in_different_banks_add_faster():
    apart = run(lambda _, a, b, c: asc.add(c, a, b[128:], 16256), "float16")
    assert last_cycles(apart) == pytest.approx(150, rel=0.1)
    assert last_cycles(run(lambda _, a, b, c: asc.add(c, a, b, 16256), "float16")) > 250


@pytest.mark.parametrize(
    ("inward", "extent", "active", "reference", "tolerance"),
    [
        (True, 4096, 1, 351, 0.15),
        (True, 16384, 48, 1999, 0.15),
        (True, 64, 48, 20.6, 0.5),
        (True, asc.DataCopyParams(64, 64, 0, 0), 48, 7811, 0.15),
        (False, 4096, 1, 295, 0.15),
        (False, 4096, 48, 294, 0.15),
    ],
)
def test_copies_match_published_counts(inward, extent, active, reference, tolerance):
    def body(gm, a, *_):
        asc.data_copy(*((a, gm) if inward else (gm, a)), extent)

    assert last_cycles(run(body, "float16", active, blocks=[0])) == pytest.approx(reference, rel=tolerance)


@pytest.mark.parametrize(
    ("cores", "tile_len", "slots", "measured"),
    [(1, 4096, 1, 6910), (48, 4096, 1, 306.6), (48, 16384, 1, 268.5), (48, 16384, 2, 264.0)],
)
def test_whole_kernels_match_the_vendors_profile_of_an_8192_square_add(cores, tile_len, slots, measured):
    scale = 8192 * 8192 / (cores * 32 * tile_len)
    estimate = timeline(added(cores, tile_len, slots, blocks=[0]))
    assert estimate.microseconds * scale == pytest.approx(measured, rel=0.12)
    assert estimate.end.max() <= estimate.cycles


def test_double_buffering_helps_one_core_and_not_48_that_saturate_gm():
    alone, crowded = ([timeline(added(n, 4096, slots, blocks=[0])) for slots in (1, 2)] for n in (1, 48))
    assert alone[0].cycles > 1.1 * alone[1].cycles
    assert crowded[0].cycles == pytest.approx(crowded[1].cycles, rel=0.02)
    assert crowded[1].gm_bound
    assert not alone[1].gm_bound
    assert Stall.GM in crowded[1].reason
    assert 0.95 * crowded[1].cycles < crowded[1].end.max() <= crowded[1].cycles


def test_tracing_some_blocks_gives_the_whole_launchs_time_and_says_so():
    whole, some = (timeline(added(96, 2048, 2, tiles=2, blocks=blocks)) for blocks in (None, [0, -1]))
    assert some.cycles == whole.cycles
    assert "whole launch is assumed to share GM" in repr(some)
    assert "assumed" not in repr(whole)


def test_blocks_beyond_the_cores_run_in_rounds():
    one, five = (added(blocks, 64, 1, tiles=2, chip=vizkit.Chip(cores=2)) for blocks in (1, 5))
    estimate, block = timeline(five), five.columns.block
    assert estimate.cycles == 3 * timeline(one).cycles
    assert estimate.start[block == 1].min() == 0
    assert estimate.start[block == 2].min() == estimate.end[block == 0].max()


def test_a_wait_names_its_set_and_its_slot():
    recording = added(1, 4096, 1, tiles=2)
    estimate = timeline(recording)
    enque, deque = (next(e.index for e in Events(recording) if e.name == name) for name in ("EnQue", "DeQue"))
    assert (estimate.waited_for[deque], estimate.start[deque]) == (enque, estimate.end[enque])
    assert Stalls(recording).cause(deque).startswith("for MTE2 to fill ")
    assert estimate.busy[0]["MTE2"] == pytest.approx(4 * 351, rel=0.02)
    assert timeline(recording) is estimate
    assert vizkit.timeline(vizkit.Trace(recording), copy_setup=200).cycles > estimate.cycles + 4 * 179


@pytest.mark.parametrize("auto_sync", [True, False])
def test_auto_sync_holds_a_scalar_read_until_its_load_ends(auto_sync):
    def body(gm, a, *_):
        asc.data_copy(a, gm, 4096)
        a.get_value(0)

    estimate = timeline(run(body, auto_sync=auto_sync))
    assert (estimate.start[-1] >= estimate.end[-2]) == auto_sync == (estimate.reason[-1] == Stall.AUTO_SYNC)


def test_sync_all_holds_every_block_for_the_slowest():
    def body(gm, a, *_):
        for _ in range(2):
            asc.data_copy(a, gm, 4096 if asc.get_block_idx() == 1 else 8)
            asc.sync_all()

    recording = run(body, block_dim=3)
    estimate = timeline(recording)
    meetings = np.array([e.index for e in Events(recording) if e.name == "SyncAll"]).reshape(2, 3)
    assert [np.unique(estimate.end[each]).size for each in meetings] == [1, 1]
    assert estimate.cycles > 2 * 16384 / 25
    assert "for block 1" in Stalls(recording).cause(meetings[1, 0])


@pytest.mark.parametrize(
    ("chip", "label"), [("910B3", "estimate"), (vizkit.Chip(cores=4), "rough estimate"), ("950", "VERY ROUGH estimate")]
)
def test_the_label_is_louder_for_other_chips(chip, label):
    assert f"({label}" in repr(timeline(run(lambda *_: None, chip=chip)))


@pytest.mark.parametrize("costs", [{"gm_rate": 0}, {"gm_rate": "800"}, {"gm_rate": 1e-300}, {"gm_rat": 800}])
def test_bad_costs_are_refused(costs):
    with pytest.raises(vizkit.InputError, match="gm_rate"):
        vizkit.timeline(vizkit.Trace(run(lambda *_: None)), **costs)


@pytest.mark.parametrize("key", list(kernels.EXAMPLES)[::3])
def test_conflicting_accesses_of_a_sound_kernel_never_overlap_in_time(key):
    trace = kernels.example(key)
    estimate = timeline(trace.recording)
    pairs = [
        events[[earlier, later]]
        for events, touches in touches_by_block(Accesses(trace.recording))
        for later, hazards in conflicts(touches, estimate.pipe[events].tolist(), len(trace.recording.pipes))
        for _, earlier, _ in hazards
    ]
    earlier, later = np.array(pairs).T
    racy = any(finding.code == "pipe-race" for finding in vizkit.check(trace))
    assert racy or (estimate.end[earlier] <= estimate.start[later]).all()
    assert estimate.end.max() == estimate.cycles


def test_the_export_keeps_the_trace_event_formats_rules():
    recording, file = added(3, 64, 2, tiles=3, chip=vizkit.Chip(cores=2, clock_mhz=1850)), io.BytesIO()
    write_perfetto(recording, file)
    records, estimate = json.loads(file.getvalue())["traceEvents"], timeline(recording)
    threads = {(r["pid"], r["tid"]): r["args"]["name"] for r in records if r["name"] == "thread_name"}
    assert all("estimate" in r["args"]["name"] for r in records if r["name"] == "process_name")
    assert {r["ph"] for r in records} == {"M", "X"}
    slices, tracks = [r for r in records if r["ph"] == "X"], defaultdict(list)
    for record in slices:
        tracks[record["pid"], record["tid"]].append((round(record["ts"] * 1000), round(record["dur"] * 1000)))
    for spans in tracks.values():  # Perfetto drops slices that overlap without nesting
        assert all(0 <= dur <= later - ts for (ts, dur), (later, _) in itertools.pairwise(spans))
    for event, record in zip(Events(recording), (r for r in slices if r["cat"] != "stall"), strict=True):
        assert (record["name"], threads[record["pid"], record["tid"]]) == (event.name, event.pipe)
        assert record["ts"] == pytest.approx(estimate.start[event.index] / 1850, abs=0.001)
    sets, waits = ({r["bind_id"]: r["ts"] for r in slices if r.get(way)} for way in ("flow_out", "flow_in"))
    assert len(sets) == len(waits) > 0
    assert all(sets[flow] <= waits[flow] for flow in waits)


@pytest.mark.parametrize(("long_steps", "shown"), [(10, True), (10**6, False)])
def test_a_long_estimate_shows_its_progress(monkeypatch, capsys, long_steps, shown):
    recording = added(3, 64, 2, tiles=3)
    monkeypatch.setattr("vizkit.trace.progress.LONG_STEPS", long_steps)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    timeline(recording)
    assert ("Timing" in capsys.readouterr().err) == shown
