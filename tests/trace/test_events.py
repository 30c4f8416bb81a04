import inspect

import numpy as np
import pytest

import vizkit
from tests.kernels import scale, sync, trace_body, trace_scale, ub
from vizkit import asc


def test_an_event_says_what_moved_where_and_from_which_line():
    copy = [event for event in trace_scale().events if event.kind == "copy_in"][-1]
    assert (copy.name, copy.pipe, copy.block, copy.tile) == ("DataCopy", "MTE2", 3, 2)
    (read,), (write,) = copy.reads, copy.writes
    assert (read.space, read.buffer, read.offset, read.nbytes) == ("GM", "x", 960 * 4, 160)
    assert (write.space, write.buffer, write.offset, write.slot) == ("UB", "loaded", 0, 0)
    lines, first = inspect.getsourcelines(scale)
    assert copy.source.file == "kernels.py"
    assert "data_copy(tile, x_gm" in lines[copy.source.line - first]


def test_one_call_made_at_several_depths_has_its_own_line_each_time():
    def helper(tensor):
        asc.ln(tensor, tensor, 8)

    def body(x, y):
        for call in (helper, lambda tensor: helper(tensor), asc.jit(helper)) * 2:
            asc.log(ub(0, 8), ub(0, 8), 8)  # which calls ln itself
            call(ub(0, 8))
            asc.ln(ub(0, 8), ub(0, 8), 8)

    first = helper.__code__.co_firstlineno
    assert [event.source.line - first for event in trace_body(body).events] == [5, 1, 7] * 6


def test_an_inferred_tile_runs_from_its_alloc_to_its_last_free():
    names = [event.name for event in trace_scale().events if (event.block, event.tile) == (0, 1)]
    assert (names[0], names[-1], names.count("DataCopy")) == ("AllocTensor", "FreeTensor", 2)


def test_a_reduction_has_a_tile_for_each_load():
    def body(x, y):
        total = ub(64, 8)
        asc.duplicate(total, 0.0, 8)
        for start in range(0, 64, 8):
            asc.data_copy(ub(0, 8), x[start:], 8)
            asc.add(total, total, ub(0, 8), 8)
        asc.data_copy(y, total, 8)

    assert [event.tile for event in trace_body(body).events if event.name == "Add"] == list(range(8))


def test_named_tiles_nest():
    def body(x, y):
        with asc.tile(batch=np.int64(5)):
            for row in range(2):
                with asc.tile(row=row):
                    asc.pipe_barrier(asc.PipeID.PIPE_V)
            asc.pipe_barrier(asc.PipeID.PIPE_V)

    assert [(event.tile, event.labels) for event in trace_body(body).events] == [
        (1, {"batch": 5, "row": 0}),
        (2, {"batch": 5, "row": 1}),
        (0, {"batch": 5}),
    ]


def test_a_run_of_scalar_accesses_is_one_event_with_its_index_list():
    def body(x, y):
        for index in (5, 2, 7):
            y.set_value(index, x.get_value(0) * index)
        sync("S_V")
        x.get_value(1)

    run, _, _, lone = trace_body(body).events
    assert (run.name, run.kind, run.pipe, lone.name) == ("SetValue", "scalar", "S", "GetValue")
    assert run.writes[0].offsets == (20, 8, 28)
    assert [hit.value for hit in run.hits] == [1, 5, 1, 2, 1, 7]


def test_replay_gives_a_buffer_at_any_moment():
    trace = trace_scale()
    loads = [event for event in trace.events if event.kind == "copy_in" and event.block == 3]
    np.testing.assert_array_equal(trace.read_ub("loaded", after=loads[0].index)[:96], np.arange(768, 864))
    assert np.isnan(trace.read_ub("loaded", after=loads[0].index)[96:]).all()
    # The tail tile leaves most of the slot as tile 0 left it.
    np.testing.assert_array_equal(trace.read_ub("loaded", after=loads[2].index)[:96], np.r_[960:1000, 808:864])
    with pytest.raises(vizkit.InputError, match="Did you mean loaded"):
        trace.read_ub("load")
