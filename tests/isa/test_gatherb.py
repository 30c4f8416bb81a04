"""Gatherb against the vendor's worked example, in both languages and in every layer that follows its declaration."""

import numpy as np
import pytest

import vizkit
from tests.isa.bench import full, iota, run, same
from vizkit import asc
from vizkit.inputs.tensor_specs import empty
from vizkit.views.scene.instructions import Instructions

BACKWARDS = np.arange(224, -1, -32, dtype=np.int32).astype(np.uint32)
EXPECTED = np.arange(128).reshape(8, 16)[::-1].ravel()
CPP = """#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void reverse(GM_ADDR x, GM_ADDR at, GM_ADDR y) {
    GlobalTensor<uint16_t> xGm, yGm;
    GlobalTensor<uint32_t> atGm;
    xGm.SetGlobalBuffer((__gm__ uint16_t*)x);
    yGm.SetGlobalBuffer((__gm__ uint16_t*)y);
    atGm.SetGlobalBuffer((__gm__ uint32_t*)at);
    LocalTensor<uint16_t> src(TPosition::VECIN, 0, 128), dst(TPosition::VECOUT, 256, 128);
    LocalTensor<uint32_t> offset(TPosition::VECIN, 512, 8);
    DataCopy(src, xGm, 128);
    DataCopy(offset, atGm, 8);
    PipeBarrier<PIPE_ALL>();
    GatherRepeatParams params{1, 8};
    params.blockNumber = 8;
    Gatherb(dst, src, offset, 1, params);
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, dst, 128);
}
"""


def gathered(offsets=BACKWARDS, strides=(1, 8), repeats=1, dtype="uint16", chip=None):
    def body(dst, src, at):
        asc.gatherb(dst, src, at, repeats, asc.GatherRepeatParams(*strides))

    return run(body, chip, dst=full(640, dtype, 999), src=iota(128, dtype), at=offsets)


def test_the_vendors_example():
    out = gathered()
    same(out.dst[:128], EXPECTED)
    assert not vizkit.check(out.trace)
    same(gathered(strides=(0, 8)).dst, out.dst)  # a block stride of 0 acts as 1


def test_the_vendors_example_in_cpp(tmp_path):
    (tmp_path / "reverse.cpp").write_text(CPP)
    tensors = {"x": iota(128, "uint16"), "at": BACKWARDS, "y": empty((128,), "uint16")}
    trace = vizkit.launch(vizkit.compile_kernel(tmp_path / "reverse.cpp"), tensors)
    same(trace.outputs["y"], EXPECTED)
    assert not vizkit.check(trace)


def test_strides_place_each_data_block():
    out = gathered(np.r_[BACKWARDS, BACKWARDS[::-1]], strides=(2, 20), repeats=2)
    expected = np.full((40, 16), 999)
    expected[0:16:2], expected[20:36:2] = EXPECTED.reshape(8, 16), np.arange(128).reshape(8, 16)
    same(out.dst, expected.ravel())


def test_provenance_caption_and_cost():
    out = gathered()
    why = out.trace.why("dst", 19)
    assert (why.inputs, why.steering) == ({"src": [(99,)]}, {"at": [(1,)]})
    recording, event = out.trace.recording, out.events[0].index
    drawn = Instructions(recording)
    drawn.of_form(recording.exact.rows.item(event), recording.core_kind(0))
    assert drawn.section()["forms"][0]["caption"] == (
        "gathers data blocks of {place1} at the offsets in {place2}, and writes 128 lanes to {place0}."
    )
    timeline = vizkit.timeline(out.trace)
    assert timeline.end[event] - timeline.start[event] == 26


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"offsets": BACKWARDS + 2}, "offset[0] = 226 is not a multiple of 32"),
        ({"dtype": "float32"}, "no float32 form on A2"),
        ({"chip": "310P3"}, "310P chips have no Gatherb"),
        ({"repeats": 256}, "repeat_times = 256 does not fit"),
    ],
)
def test_what_the_chip_cannot_run_is_reported(changes, problem):
    assert problem in gathered(**changes).problems


def test_undefined_offsets_are_a_finding():
    findings = vizkit.check(gathered(empty((8,), "uint32")).trace)
    assert any("Gatherb" in str(each) and "undefined" in str(each) and "at_ub" in str(each) for each in findings)
