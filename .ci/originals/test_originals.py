"""Upstream's own sources, compiled by vizkit, must do exactly what our Python kernels do.

Their licence keeps them out of the repository, so they are read from ../shared and built in a temporary folder.
"""

import dataclasses
import functools
import re
import shutil
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import pytest

import vizkit
from tests.operators import upstream
from tests.recordings import record
from vizkit import catalog
from vizkit.api.trace import recording_of
from vizkit.trace.events import Events

HERE = Path(__file__).resolve().parent
SOURCES = HERE.parents[2] / "shared" / "kernels"


class Original(NamedTuple):
    header: str
    struct: str
    scalar_type: str  # of the struct's fields; its arrays hold int32_t
    keys: tuple[int, ...] | None = None  # the tiling keys that the header implements, if not all


ORIGINALS = {
    "segsum": Original("segsum.h", "SegsumTilingData", "int64_t"),
    "interleave_rope": Original("interleave_rope_b1sd.h", "InterleaveRopeTilingData", "int64_t", keys=(3000,)),
    "scatter_elements": Original("scatter_elements_v2.h", "ScatterElementsV2TilingData", "uint64_t"),
}
COVERED = [
    case
    for operator, original in ORIGINALS.items()
    for case in upstream.cases(f"{operator}.stream")
    if original.keys is None or case.values[0]["tiling_key"] in original.keys
]


def first_case(operator):
    return next(case.values[0] for case in COVERED if case.values[0]["op"] == operator)


def restored(operator):
    """The source lost its comments' openers: a run of lines that start with a star, up to a closer, is a comment."""
    text = (SOURCES / f"{ORIGINALS[operator].header}.txt").read_text()
    return re.sub(r"^(?:\*.*\n)+?\*/", r"/\g<0>", text, flags=re.MULTILINE)


def tiling_struct(operator):
    original = ORIGINALS[operator]
    members = "".join(
        f"int32_t {name}[{len(value)}];\n" if isinstance(value, list) else f"{original.scalar_type} {name};\n"
        for name, value in first_case(operator)["fields"].items()
    )
    return f"struct {original.struct} {{\n{members}}};\n"


def compiled(operator, source, folder):
    shutil.copytree(HERE / "glue", folder, dirs_exist_ok=True)
    (folder / ORIGINALS[operator].header).write_text(source)
    (folder / "tiling_struct.h").write_text(tiling_struct(operator))
    return vizkit.compile_kernel(folder / f"{operator}.cpp")


@pytest.fixture(scope="module", autouse=True)
def _private_cache(tmp_path_factory):
    """Builds of upstream's sources stay out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def kernel_of(tmp_path_factory):
    """One kernel for each operator, which then builds each variant once."""
    return functools.cache(lambda operator: compiled(operator, restored(operator), tmp_path_factory.mktemp(operator)))


def both_runs(kernel, case):
    """The C++ kernel gets the tensors that our kernel found in GM, and the tiling that upstream's tiler chose."""
    ours = record(case["op"], **upstream.arguments(case))
    tensors = {
        name: tensor.contents.array() if tensor.contents else vizkit.empty(tensor.spec.shape, tensor.spec.dtype)
        for name, tensor in ours.tensors.items()
    }
    arguments = {**tensors, "tiling": case["fields"], "tiling_key": case["tiling_key"]}
    theirs = vizkit.launch(kernel, arguments, block_dim=case["block_dim"], chip=ours.chip, expected=ours.expected)
    return ours, recording_of(theirs)


def instructions(recording):
    """Everything but source lines, provenance, and the tile labels that only our kernels give."""
    hits = recording.hits
    for index in range(len(recording)):
        if rows := recording.hit_rows(index):  # from the columns: an object for each would be slow
            columns = hits.buffer, hits.address, hits.dtype, hits.mark, hits.bits
            yield from zip(*(column[rows.start : rows.stop].tolist() for column in columns), strict=True)
        else:
            event = Events(recording)[index]
            yield event.block, event.name, event.pipe, event.params, event.reads, event.writes


def buffers(recording):
    return [buffer._replace(source=-1) for buffer in recording.buffers]


def tensor_bytes(recording):
    return [(name, each.values().tobytes(), each.defined().tobytes()) for name, each in recording.tensors.items()]


def findings(recording):
    """Without their messages, which quote source lines."""
    return [dataclasses.astuple(dataclasses.replace(each, message="")) for each in catalog.findings(recording)]


def differences(ours, theirs):
    """For each aspect in which the runs differ, the first place."""
    found = {}
    for aspect in (instructions, buffers, tensor_bytes, findings):
        for at, (our, their) in enumerate(zip_longest(aspect(ours), aspect(theirs))):
            if our != their:
                found[aspect.__name__] = f"at {at}\n  Python: {our!s:.900}\n  C++:    {their!s:.900}"
                break
    return found


def test_no_case_drops_out_unnoticed():
    counts = Counter(case.values[0]["op"] for case in COVERED)
    assert counts == {"segsum": 10, "interleave_rope": 3, "scatter_elements": 12}


@pytest.mark.parametrize("case", COVERED)
def test_our_kernel_does_what_upstreams_source_does(kernel_of, case):
    ours, theirs = both_runs(kernel_of(case["op"]), case)
    found = differences(ours, theirs)
    assert not found, "\n".join(f"{aspect} differ {place}" for aspect, place in found.items())
    assert upstream.streams(theirs) == case["blocks"]


def test_a_changed_source_is_noticed(tmp_path):
    mutant = compiled("interleave_rope", re.sub(r"\bAdd\(", "Sub(", restored("interleave_rope")), tmp_path)
    found = differences(*both_runs(mutant, first_case("interleave_rope")))
    assert found.keys() == {"instructions", "tensor_bytes", "findings"}
