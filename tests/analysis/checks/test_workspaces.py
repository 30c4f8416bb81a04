"""The checks and compare agree on which tensor is a workspace."""

import numpy as np
import pytest

import vizkit
from tests.analysis.findings import codes, found
from tests.kernels import gm, ub
from vizkit import asc


def half_filled(value, **options):
    def kernel(workspace):
        for at in range(4):
            gm(workspace).set_value(at, value)

    return vizkit.launch(kernel, {"workspace": vizkit.empty((8,), "float32")}, **options)


@pytest.mark.parametrize("expected", [{}, {"workspace": np.ones(8)}])
def test_expected_values_make_a_workspace_an_output(expected):
    one, two = (half_filled(value, expected=expected) for value in (1, 2))
    assert ("unwritten-output" in codes(one)) == bool(expected)
    assert vizkit.compare(one, two).outputs == dict.fromkeys(expected, 4)


def test_a_workspace_may_come_filled():
    def kernel(workspace):
        asc.data_copy(gm(workspace), ub(0, 8), 8)

    one, two = (vizkit.launch(kernel, {"workspace": np.zeros(size, np.float32)}) for size in (8, 16))
    found(one, "undefined-data", "Nothing is promised", severity="warning")
    assert vizkit.compare(one, two).same_job
