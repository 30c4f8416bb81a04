"""Views with stated lengths, cut from one TBuf."""

import numpy as np
import pytest

import vizkit
from vizkit import asc

X = np.arange(64, dtype="float32")


def launch(body, expected=None):
    """`body` gets two neighbouring views of 64 floats and the whole buffer, and returns what goes to GM."""

    def kernel(x, y):
        x_gm, y_gm, pipe, arena = asc.GlobalTensor(), asc.GlobalTensor(), asc.TPipe(), asc.TBuf()
        x_gm.set_global_buffer(x)
        y_gm.set_global_buffer(y)
        pipe.init_buffer(arena, 1024)
        first, second = arena.get(asc.float32, 64), arena.get_with_offset(64, 256, asc.float32)
        asc.data_copy(first, x_gm, 64)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        result = body(first, second, arena.get(asc.float32))
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(y_gm, result, 64)

    arguments = {"x": X, "y": vizkit.empty(X.shape, X.dtype)}
    return vizkit.launch(kernel, arguments, expected=None if expected is None else {"y": expected})


def overruns(trace):
    return [finding for finding in vizkit.check(trace) if finding.code == "buffer-overrun"]


def vector_write(first, second, whole):
    asc.duplicate(second, 1, 64)
    asc.duplicate(first, 0, 72)
    return second


def scalar_write(first, second, whole):
    second.set_value(0, 1)
    first.set_value(64, 0)
    first.set_value(0, second.get_value(0))
    return first


def shortened(first, second, whole):
    asc.duplicate(second, 1, 64)
    whole.set_size(64)
    asc.adds(whole, whole, 1, 128)
    return second


def reads_on(first, second, whole):
    asc.duplicate(second, 1, 64)
    return first[8:]


@pytest.mark.parametrize(
    ("body", "name", "verb"),
    [
        (vector_write, "Duplicate", "writes up to 32 B"),
        (scalar_write, "SetValue", "writes up to 4 B"),
        (shortened, "Adds", "writes up to 256 B"),
        (reads_on, "DataCopy", "reads up to 32 B"),
    ],
)
def test_an_overrun_into_a_neighbour_is_found_at_its_own_call(body, name, verb):
    found = overruns(launch(body, expected=np.ones(64, "float32")))
    assert any(each.severity == "error" and each.message.startswith(f"{name} {verb}") for each in found)


def test_it_is_found_without_expected_values_and_after_saving(tmp_path):
    launch(vector_write).save(tmp_path / "run.vkt")
    assert [each.severity for each in overruns(vizkit.load(tmp_path / "run.vkt"))] == ["error"]


def into_slack(first, second, whole):
    asc.duplicate(second, 1, 128)
    return second[8:]


def before_the_neighbour_is_filled(first, second, whole):
    asc.duplicate(first, 0, 128)
    asc.duplicate(second, 1, 64)
    return second


def neighbour_is_done_with(first, second, whole):
    asc.duplicate(second, 1, 64)
    asc.add(first, first, second, 64)
    asc.adds(first, first, 1, 128)
    return first


def fills_both_each_time(first, second, whole):
    for _ in range(2):
        asc.duplicate(first, 0, 128)
        asc.adds(second, second, 1, 64)
    return second


def same_bytes_through_a_longer_view(first, second, whole):
    asc.duplicate(whole, 0, 256)
    asc.adds(first, first, 1, 128)
    asc.adds(whole, whole, 1, 256)
    return whole[64:]


@pytest.mark.parametrize(
    "body",
    [
        into_slack,
        before_the_neighbour_is_filled,
        neighbour_is_done_with,
        fills_both_each_time,
        same_bytes_through_a_longer_view,
    ],
)
def test_passing_a_stated_length_harmlessly_is_no_finding(body):
    assert not overruns(launch(body))


def test_a_right_output_shows_that_the_kernel_meant_it():
    assert not overruns(launch(reads_on, expected=np.r_[X[8:], np.ones(8, "float32")]))
