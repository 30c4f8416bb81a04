"""Each local memory is judged by itself, and under its own name, on a core that has two."""

import json

import numpy as np

import vizkit
from tests.analysis.findings import codes, found
from tests.staged_core import FILL_RATE, HOP_RATE, X, buffer, copy, trace_staged
from vizkit import asc


def test_a_sound_kernel_is_clean_and_its_values_are_followed_through_both_memories():
    trace = trace_staged()
    assert not codes(trace)
    np.testing.assert_array_equal(trace.read_ub("staged", after=-1), X[32:])
    assert "x[40]" in str(trace.why("y", 40))


def test_equal_addresses_of_two_memories_neither_race_nor_define_each_other():
    def body(x, y):
        staged, tile = buffer("STAGE", "staged"), buffer("UB", "tile")
        asc.data_copy(staged, x, 32)
        asc.data_copy(y, tile, 32)

    trace = trace_staged(body)
    assert codes(trace) == {"undefined-data"}
    found(trace, "undefined-data", "of tile, float32 elements [0:32], which nothing wrote")


def test_a_copy_between_two_memories_does_not_overlap_itself():
    def body(x, y):
        staged, tile = buffer("STAGE", "staged"), buffer("UB", "tile", 256)
        copy(staged, x)
        copy(tile[8:], staged)
        copy(y, tile[8:])

    assert not codes(trace_staged(body))


def test_an_overrun_lands_only_on_the_neighbour_in_its_own_memory():
    def body(x, y, sent):
        staged, beside = buffer("STAGE", "staged"), buffer("STAGE", "beside")
        buffer("UB", "first")
        tile = buffer("UB", "tile")  # at the addresses of `beside`
        copy(tile, x)
        copy(staged, x[-32 * asc.get_block_idx() :], 64)
        if sent:
            copy(tile, beside)
        copy(y, tile)

    stray = "The stray bytes overwrite beside."
    found(trace_staged(lambda x, y: body(x, y, sent=False)), "buffer-overrun", stray, severity="warning")
    finding = found(trace_staged(lambda x, y: body(x, y, sent=True)), "buffer-overrun", stray)
    assert finding.spans == (("STAGE", "staged", 0, 128, 256),)


def test_a_memory_overflows_at_its_own_size():
    def body(x, y):
        tile, staged = buffer("UB", "tile", 1024), buffer("STAGE", "staged", 640)
        copy(staged[128:], x)
        copy(tile, x)
        copy(y, tile)

    trace = trace_staged(body)
    finding = found(trace, "ub-overflow", "STAGE has only 512 B", "128 B over", "The first access beyond STAGE")
    assert "1,024" not in finding.message
    assert finding.spans == (("STAGE", "staged", 0, 512, 640),)


def test_an_address_is_aligned_as_its_own_memory_asks():
    def body(x, y):
        staged, tile = buffer("STAGE", "staged", 256), buffer("UB", "tile", 256)
        copy(staged[8:], x)
        copy(tile[8:], x)
        copy(y, tile[8:])

    (finding,) = vizkit.check(trace_staged(body))
    assert "32 B off a 128-byte boundary in STAGE" in finding.message
    assert "pad each row in STAGE to 128 bytes." in finding.message


def test_two_runs_differ_where_only_the_memory_does():
    def load_into(space):
        return trace_staged(lambda x, y: buffer(space, "one").set_value(0, 1.0))

    assert "STAGE (one)" in str(vizkit.compare(load_into("STAGE"), load_into("UB")))


def test_the_timeline_has_the_declared_pipes_and_rates(tmp_path):
    trace = trace_staged()
    estimate = vizkit.timeline(trace, copy_setup=10)
    assert list(estimate.busy[1]) == ["HOP", "S", "MTE2", "V", "MTE3"]
    assert (estimate.busy[1]["MTE2"], estimate.busy[1]["HOP"]) == (10 + 128 // FILL_RATE, 10 + 128 // HOP_RATE)
    assert vizkit.timeline(trace, copy_setup=10, load_rate=64).busy[1]["MTE2"] == 12

    trace.save(tmp_path / "trace.json")
    records = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    threads = {each["tid"]: each["args"]["name"] for each in records if each["name"] == "thread_name"}
    assert [threads[each["tid"]] for each in records if each["name"] == "DataCopy"] == ["MTE2", "HOP", "MTE3"] * 2
