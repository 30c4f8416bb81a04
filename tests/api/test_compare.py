import numpy as np
import pytest

import vizkit
from tests.kernels import trace_body, trace_scale, ub


def test_a_run_never_parts_from_its_saved_self(tmp_path):
    trace = trace_scale()
    trace.save(tmp_path / "run.vkt")
    result = vizkit.compare(trace, vizkit.load(tmp_path / "run.vkt"))
    assert (result.same_job, result.outputs_equal, result.parting) == (True, True, None)
    assert all(first == second for first, second in result.measures.values())


def test_the_figures_are_those_of_the_two_tilings():
    first, second = trace_scale(), trace_scale(block_dim=2, core_len=600, tile_len=200, slots=1)
    assert vizkit.compare(first, second).measures == {
        "blocks": (4, 2),
        "idle_cores": (44, 46),
        "events": (len(first.events), len(second.events)),
        "transfers_in": (12, 5),
        "transfers_out": (12, 5),
        "bytes_in": (4000, 4000),
        "bytes_out": (4000, 4000),
        "ub_bytes": (2 * 2 * 96 * 4, 2 * 200 * 4),
        "imbalance": pytest.approx((256 / 250, 600 / 500)),
        "estimated_cycles": (vizkit.timeline(first).cycles, vizkit.timeline(second).cycles),
    }


def test_they_part_at_the_first_copy_of_another_length():
    result = vizkit.compare(trace_scale(), trace_scale(core_len=264))
    one, other = result.parting.first, result.parting.second
    assert (result.parting.block, one.tile, one.kind) == (0, 2, "copy_in")
    assert (one.reads[0].nbytes, other.reads[0].nbytes) == (64 * 4, 72 * 4)
    assert (result.same_job, result.outputs_equal) == (True, True)


def copying(start=0, factor=2.0, again=False):
    def body(x, y):
        tile = ub(0, 32)
        vizkit.asc.data_copy(tile, x[start:], 32)
        vizkit.asc.muls(tile, tile, factor, 32)
        vizkit.asc.data_copy(y, tile, 32)
        if again:
            vizkit.asc.data_copy(y[32:], tile, 32)

    return trace_body(body)


@pytest.mark.parametrize(
    ("change", "call", "words"),
    [
        ({"start": 8}, "DataCopy", "byte 0 of x against byte 32 of x"),
        ({"factor": 3.0}, "Muls", "2.0 against 3.0"),
        ({"again": True}, "DataCopy", "the first run has no more events"),
    ],
)
def test_one_changed_call_is_found(change, call, words):
    result = vizkit.compare(copying(), copying(**change))
    assert result.parting.second.name == call
    assert words in result.parting.differences[0]
    assert (result.outputs, result.outputs_equal) == ({"y": 32}, False)


def test_they_part_inside_a_run_of_scalar_accesses():
    def setting(*places):
        def body(x, y):
            for place in places:
                y.set_value(place, 1.0)

        return trace_body(body)

    (difference,) = vizkit.compare(setting(0, 1, 2), setting(0, 1, 5)).parting.differences
    assert ("access 2" in difference, "byte 8 of y" in difference, "byte 20 of y" in difference) == (True,) * 3


def test_another_job_is_pointed_out():
    result = vizkit.compare(trace_scale(), trace_scale(length=800))
    assert (result.same_job, result.outputs_equal) == (False, None)
    seeded = [vizkit.run("segsum", x="1x2x8:fp32", seed=seed) for seed in (0, 1)]
    assert vizkit.compare(*seeded).job_differences == ("x holds different data",)


def test_only_blocks_traced_in_both_are_compared():
    result = vizkit.compare(trace_scale(), trace_scale(blocks=[1]))
    assert (result.parting, result.outputs) == (None, {"y": 0})
    assert "every event of block 1 does the same" in repr(result)


def test_of_a_tilings_array_only_the_entries_that_differ_are_listed():
    runs = [vizkit.run("segsum", x="1x2x8:fp32", tiling=tiling) for tiling in (None, {"batchEnd[1]": 1})]
    assert "Values that differ: batchEnd[1] 2 against 1." in vizkit.compare(*runs).notes


def test_the_text_is_the_same_each_time_and_stays_text():
    def made():
        def kernel(x):
            pass

        kernel.__name__ = "<b>mine</b>"
        return vizkit.compare(vizkit.launch(kernel, {"x": np.ones(8, np.float32)}), trace_scale())

    assert (repr(made()), made()._repr_html_()) == (repr(made()), made()._repr_html_())
    assert "&lt;b&gt;mine" in made()._repr_html_()


def test_only_traces_are_compared():
    with pytest.raises(vizkit.InputError, match="Expected a Trace"):
        vizkit.compare(trace_scale(), "run.vkt")
