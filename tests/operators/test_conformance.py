import pytest

import vizkit
from tests.operators import quirks, upstream
from tests.recordings import record
from vizkit.errors import InputError


@pytest.mark.parametrize("case", upstream.cases("*.tiling"))
def test_tiler_agrees_with_upstream(case):
    if "refused" in case:
        # A 4-bit tensor of odd width is refused as soon as it is described.
        with pytest.raises(InputError, match=f"{case['op']}|two values to a byte"):
            vizkit.plan(case["op"], **upstream.arguments(case))
    else:
        upstream.assert_same_tiling(vizkit.plan(case["op"], **upstream.arguments(case)), case)


@pytest.mark.parametrize("case", upstream.cases("*.stream"))
def test_kernel_agrees_with_upstream(case):
    arguments = upstream.arguments(case)
    recording = record(case["op"], **arguments)
    upstream.assert_same_tiling(recording.tiling, case)
    assert upstream.streams(recording) == case["blocks"]
    upstream.assert_plan_matches_trace(vizkit.plan(case["op"], **arguments), recording)
    quirks.assert_no_other_finding(recording)
