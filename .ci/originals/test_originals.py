"""Upstream's kernels of segsum, interleave_rope and scatter_elements must do exactly what ours do."""

import functools
import re
from collections import Counter
from typing import NamedTuple

import pytest
from comparing import compiled, differences, restored, tensors_of

import vizkit
from tests.operators import upstream
from tests.recordings import record
from vizkit.api.trace import recording_of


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


def tiling_struct(operator):
    original = ORIGINALS[operator]
    members = "".join(
        f"int32_t {name}[{len(value)}];\n" if isinstance(value, list) else f"{original.scalar_type} {name};\n"
        for name, value in first_case(operator)["fields"].items()
    )
    return f"struct {original.struct} {{\n{members}}};\n"


def kernel_from(operator, folder, edit=lambda source: source):
    header = ORIGINALS[operator].header
    files = {header: edit(restored(header)), "tiling_struct.h": tiling_struct(operator)}
    return compiled(folder, f"{operator}.cpp", files)


@pytest.fixture(scope="module")
def kernel_of(tmp_path_factory):
    """One kernel for each operator, which then builds each variant once."""
    return functools.cache(lambda operator: kernel_from(operator, tmp_path_factory.mktemp(operator)))


def both_runs(kernel, case):
    """The C++ kernel gets the tensors that our kernel found in GM, and the tiling that upstream's tiler chose."""
    ours = record(case["op"], **upstream.arguments(case))
    arguments = {**tensors_of(ours), "tiling": case["fields"], "tiling_key": case["tiling_key"]}
    theirs = vizkit.launch(kernel, arguments, block_dim=case["block_dim"], chip=ours.chip, expected=ours.expected)
    return ours, recording_of(theirs)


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
    mutant = kernel_from("interleave_rope", tmp_path, edit=lambda source: re.sub(r"\bAdd\(", "Sub(", source))
    found = differences(*both_runs(mutant, first_case("interleave_rope")))
    assert found.keys() == {"instructions", "tensor_bytes", "findings"}
