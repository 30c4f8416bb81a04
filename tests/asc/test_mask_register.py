"""What each form reads from the mask register and leaves there, and the findings about it."""

import numpy as np
import pytest

import vizkit
from tests.analysis.findings import found
from tests.kernels import gm, ub
from vizkit import asc

COUNTER = asc.MaskMode.COUNTER
LENGTH = 512


def launch(steps, dtype="float32", lanes=None, **options):
    """Run steps(tile, spare) on zeros. With `lanes`, that many leading ones are the expected output."""

    def kernel(y):
        tile, spare = ub(0, LENGTH, y.dtype, "tile"), ub(4096, LENGTH, y.dtype, "spare")
        asc.duplicate(tile, 0, LENGTH)
        steps(tile, spare)
        asc.set_mask_norm()
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(gm(y), tile, LENGTH)

    expected = None if lanes is None else {"y": (np.arange(LENGTH) < lanes).astype(dtype)}
    return vizkit.launch(kernel, {"y": vizkit.empty((LENGTH,), dtype)}, expected=expected, **options)


def ones(trace):
    return np.flatnonzero(trace.outputs["y"]).tolist()


def bump(tile, mask=asc.MASK_PLACEHOLDER, repeats=1, sets=False):
    asc.adds(tile, tile, 1, mask, repeats, asc.UnaryRepeatParams(), is_set_mask=sets)


def in_counter_mode(steps):
    return lambda tile, spare: (asc.set_mask_count(), steps(tile, spare))


RIGHT = {
    "lanes": (lambda t, s: (asc.set_vector_mask(5, t.dtype), bump(t)), 5),
    "two words": (lambda t, s: (asc.set_vector_mask(0, 7, t.dtype), bump(t)), 3),
    "count": (in_counter_mode(lambda t, s: (asc.set_vector_mask(70, t.dtype, COUNTER), bump(t))), 70),
    "count as two words": (in_counter_mode(lambda t, s: (asc.set_vector_mask(0, 70, t.dtype), bump(t))), 70),
    "count in the call": (in_counter_mode(lambda t, s: bump(t, [70, 0], sets=True)), 70),
    "left by a repeat form": (lambda t, s: (asc.duplicate(s, 0, 9, 1), bump(t)), 9),
    "reset": (lambda t, s: (asc.set_vector_mask(5, t.dtype), asc.reset_mask(), bump(t)), 64),
    "full, and said so": (lambda t, s: bump(t, 64), 64),
    "full before a count form": (lambda t, s: (asc.set_vector_mask(64, t.dtype), asc.duplicate(s, 0, 8), bump(t)), 64),
    "one word for 64 lanes": (lambda t, s: bump(t, [15], sets=True), 4),
    "an empty tail": (lambda t, s: bump(t, 0, sets=True), 0),
}


@pytest.mark.parametrize(("steps", "lanes"), RIGHT.values(), ids=RIGHT)
def test_a_right_use_of_the_mask_has_no_finding(steps, lanes):
    trace = launch(steps)
    assert ones(trace) == list(range(lanes))
    assert not vizkit.check(trace)


WRONG = {
    "lanes as a count": (
        in_counter_mode(lambda t, s: (asc.set_vector_mask(5, t.dtype), bump(t))),
        range(31),
        "a count of 31",
    ),
    "counter mode left on": (in_counter_mode(lambda t, s: bump(t, 6, 2, sets=True)), range(63), "a count of 63"),
    "bits in counter mode": (in_counter_mode(lambda t, s: bump(t, [5, 0], 2, sets=True)), range(5), "its 2 repeats"),
    "a count as lanes": (lambda t, s: (asc.set_vector_mask(10, t.dtype, COUNTER), bump(t)), [1, 3], "the count 10"),
    "never set": (lambda t, s: bump(t), range(64), "no SetVectorMask"),
    "an ignored argument": (lambda t, s: (asc.duplicate(s, 0, 9, 1), bump(t, 20)), range(9), "runs 9 lanes"),
    "an ignored count": (lambda t, s: asc.adds(t, t, 1, 200, is_set_mask=False), range(64), "runs 64 lanes"),
    "wiped": (
        lambda t, s: (asc.set_vector_mask(5, t.dtype), asc.duplicate(s, 0, 8), bump(t)),
        range(64),
        "a count form has reset",
    ),
    "overwritten": (lambda t, s: (asc.set_vector_mask(5, t.dtype), bump(t, sets=True)), [], "with 0"),
}


@pytest.mark.parametrize(("steps", "lanes", "words"), WRONG.values(), ids=WRONG)
def test_a_wrong_mask_runs_as_on_the_device_and_is_found(steps, lanes, words):
    trace = launch(steps, lanes=200)
    assert ones(trace) == list(lanes)
    finding = found(trace, "bad-parameter", words)
    assert trace.events[finding.events[0]].name == "Adds"


def test_counter_mode_with_no_count_is_found():
    found(launch(in_counter_mode(lambda t, s: bump(t))), "bad-parameter", "still has every bit on")


def test_a_mask_never_set_is_a_warning_until_the_outputs_decide():
    found(launch(lambda t, s: bump(t)), "bad-parameter", "no SetVectorMask", severity="warning")
    assert not vizkit.check(launch(lambda t, s: bump(t), lanes=64))


def test_two_byte_lanes_need_two_words():
    found(launch(lambda t, s: bump(t, [15], sets=True), "float16"), "bad-parameter", "one word", "128 lanes")


def test_a_950_keeps_the_mask_over_a_count_form():
    trace = launch(lambda t, s: (asc.set_vector_mask(5, t.dtype), asc.duplicate(s, 0, 8), bump(t)), chip="950")
    assert ones(trace) == list(range(5))
    assert not vizkit.check(trace)


def test_a_950_takes_a_number_as_the_count():
    trace = launch(in_counter_mode(lambda t, s: bump(t, 70, sets=True)), chip="950")
    assert ones(trace) == list(range(70))
    assert not vizkit.check(trace)
