import pytest

from tests.ops import upstream
from vizkit import ops
from vizkit.hardware.errors import InputError


@pytest.mark.parametrize("case", upstream.cases("*.tiling"))
def test_tiler_agrees_with_upstream(case):
    arguments = upstream.arguments(case)
    if "refused" in case:
        with pytest.raises(InputError, match=case["op"]):
            ops.plan(case["op"], **arguments)
    else:
        upstream.assert_same_tiling(ops.plan(case["op"], **arguments), case)


@pytest.mark.parametrize("case", upstream.cases("*.stream"))
def test_kernel_agrees_with_upstream(case):
    arguments = upstream.arguments(case)
    recording = ops.run(case["op"], **arguments)
    upstream.assert_same_tiling(recording.tiling, case)
    assert upstream.streams(recording) == case["blocks"]
    upstream.assert_plan_matches_trace(ops.plan(case["op"], **arguments), recording)
