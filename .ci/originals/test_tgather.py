"""Upstream's tgather_kernel.cpp, through our stand-in for PTO's header, must do exactly what our kernels do."""

import dataclasses

import pytest
from comparing import compiled, differences, restored, tensors_of

import vizkit
from tests.operators import upstream
from tests.recordings import record
from vizkit.api.trace import recording_of
from vizkit.cpp.building.macros import in_cpp
from vizkit.machine.dtypes import DTYPES

CASES = [case.values[0] for case in upstream.cases("tgather.values")]
OUR_NAMES = {"srcTile": "src_tile", "src0Tile": "src_tile", "dstTile": "dst_tile", "tmpTile": "tmp_tile"}
OUR_NAMES |= {"concatTile": "concat_tile"}


def call_of(case):
    """The instance of upstream's kernel that the case needs, and its arguments."""
    types = {name: in_cpp(DTYPES[tensor["dtype"]]) for name, tensor in case["tensors"].items()}
    shapes = {name: ", ".join(map(str, tensor["shape"])) for name, tensor in case["tensors"].items()}
    element, shape, attrs = types["src"], shapes["src"], case["attrs"]
    if case["form"] == "mask":
        instance = f"runTGATHER<{element}, {shape}, {shape}, MaskPattern::{attrs['pattern']}>"
        return f"{instance}(({element}*)dst, ({element}*)src)"
    if case["form"] == "index":
        instance = f"runTGather1D<{element}, int32_t, {shape}, {shapes['indices']}, {shape}>"
        return f"{instance}(({element}*)dst, ({element}*)src, (int32_t*)indices)"
    limit = types["threshold"]
    instance = f"runTGATHER_CMP<{element}, {limit}, uint32_t, {shape}, {shape}, {attrs['k']}, CmpMode::{attrs['cmp']}>"
    return f"{instance}(({element}*)src, ({limit}*)threshold, (uint32_t*)dst, {attrs['offset']})"


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    files = {
        "tgather_kernel.cpp": restored("tgather_kernel.cpp"),
        "tgather_common.h": "",  # it has only the shapes of the host's launches
        "cases.h": "".join(f"case {number}: return {call_of(case)};\n" for number, case in enumerate(CASES)),
    }
    return compiled(tmp_path_factory.mktemp("tgather"), "tgather.cpp", files, entry="tgather")


def with_our_names(recording, form):
    names = OUR_NAMES | {"src1Tile": "index_tile" if form == "index" else "threshold_tile"}
    buffers = [buffer._replace(name=names.get(buffer.name, buffer.name)) for buffer in recording.buffers]
    return dataclasses.replace(recording, buffers=buffers)


def test_no_case_drops_out_unnoticed():
    assert len(CASES) == 21


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_our_kernel_does_what_upstreams_source_does(kernel, case):
    ours = record("tgather", **upstream.arguments({"cores": 1, "ub_bytes": 196608, **case}))
    absent = dict.fromkeys({"indices", "threshold"} - ours.tensors.keys())
    arguments = {**tensors_of(ours), **absent, "case_number": CASES.index(case)}
    theirs = recording_of(vizkit.launch(kernel, arguments, chip=ours.chip, expected=ours.expected))
    found = differences(ours, with_our_names(theirs, case["form"]))
    assert not found, "\n".join(f"{aspect} differ {place}" for aspect, place in found.items())
