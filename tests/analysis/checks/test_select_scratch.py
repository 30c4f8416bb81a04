"""Select's scratch, at the start of the last 8 KiB of UB."""

import pytest

import vizkit
from tests.analysis.findings import codes, found, scratch
from vizkit import asc

SCALAR, TENSORS = asc.SelMode.VSEL_TENSOR_SCALAR_MODE, asc.SelMode.VSEL_TENSOR_TENSOR_MODE


def launch(steps, mode=SCALAR, chip="A2", kib=184):
    """Takes the steps in turn, on a buffer named `last` that starts at that many KiB."""

    def kernel():
        tile, last = scratch(kib * 1024, "tile"), scratch(256, "last")
        asc.duplicate(tile, 0, 256)
        other = 0.0 if mode is SCALAR else tile
        actions = {
            "write": lambda: asc.duplicate(last, 5, 64),
            "read": lambda: asc.adds(tile, last, 0, 64),
            "read_beyond": lambda: asc.adds(tile, last[32:], 0, 32),
            "select": lambda: asc.select(tile, tile[128:], tile, other, mode, 64),
            "select_from": lambda: asc.select(tile, tile[128:], last, other, mode, 64),
            "select_into": lambda: asc.select(last, tile[128:], tile, other, mode, 64),
        }
        for step in steps.split():
            actions[step]()

    return vizkit.launch(kernel, {}, chip=chip)


@pytest.mark.parametrize(("chip", "kib"), [("A2", 184), ("A3", 184), ("310P", 248)])
@pytest.mark.parametrize("mode", [SCALAR, TENSORS])
@pytest.mark.parametrize("steps", ["write select read", "write select_from"])
def test_reading_what_select_overwrote_is_an_error(steps, mode, chip, kib):
    found(launch(steps, mode, chip, kib), "ub-overflow", "last lies there", f"[{kib * 1024:,}, ")


@pytest.mark.parametrize(
    "steps", ["write read select", "write select write read", "write select read_beyond", "select_into read"]
)
def test_a_buffer_there_that_loses_nothing_is_a_warning(steps):
    found(launch(steps), "ub-overflow", "Nothing reads", severity="warning")


@pytest.mark.parametrize(
    "change", [{"mode": asc.SelMode.VSEL_CMPMASK_SPR}, {"chip": "950"}, {"chip": "310P"}, {"kib": 183}]
)
def test_no_finding_where_select_has_no_scratch_in_a_buffer(change):
    assert not codes(launch("write select read", **change))


def test_a_reset_frees_the_scratch():
    def kernel():
        scratch(190 * 1024, "whole")
        asc.get_tpipe_ptr().reset()
        tile = scratch(1024, "tile")
        asc.duplicate(tile, 0, 256)
        asc.select(tile, tile[128:], tile, 0.0, SCALAR, 64)

    assert not codes(vizkit.launch(kernel, {}))
