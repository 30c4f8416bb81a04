"""Upstream's scatter_pa_cache.cpp must choose the kernel that our port chooses. The kernels are not in ../shared."""

import re

import pytest
from comparing import compiled, restored

import vizkit
from tests.operators import upstream
from vizkit.operators.scatter_pa_cache import OPERATOR

CASES = upstream.cases("scatter_pa_cache.stream")
# By the numbers that the glue gives them.
KERNELS = [(mode, name) for mode in ("normal", "rope", "alibi") for name in ("fully_loaded", "chunked")]


@pytest.fixture(scope="module")
def dispatcher(tmp_path_factory):
    source = restored("scatter_pa_cache.cpp")
    headers = dict.fromkeys(re.findall(r'#include "\.\./(scatter_pa_kv_cache/.*)"', source), "")
    files = {"scatter_pa_cache/scatter_pa_cache.cpp": source, **headers}
    return compiled(tmp_path_factory.mktemp("scatter_pa_cache"), "scatter_pa_cache/entry.cpp", files, entry="choose")


def test_the_cases_have_every_key():
    assert {case.values[0]["tiling_key"] for case in CASES} == OPERATOR.kernels.keys()


@pytest.mark.parametrize("case", CASES)
def test_our_key_reaches_the_same_kernel_and_widths(dispatcher, case):
    arguments = upstream.arguments(case)
    key = vizkit.plan("scatter_pa_cache", **arguments).key
    element_bytes, index_bytes = arguments["key"].dtype.itemsize, arguments["slot_mapping"].dtype.itemsize
    given = {"choice": vizkit.empty((3,), "int32"), "tiling": {"key": key, "elementBytes": element_bytes}}
    number, *widths = vizkit.launch(dispatcher, given, chip="950").outputs["choice"].tolist()

    ours = OPERATOR.kernels[key]
    assert KERNELS[number] == (ours.__module__.rpartition(".")[2], ours.__name__)
    assert widths == [element_bytes, index_bytes]
