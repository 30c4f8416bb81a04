"""bad-parameter: a scalar operand outside the range that its instruction takes, such as a shift by too many bits."""

from collections.abc import Iterator

import numpy as np

from vizkit.analysis.arrays import groups
from vizkit.analysis.checks.evidence import Evidence
from vizkit.analysis.checks.findings import Finding

_ANY = np.iinfo(np.int64)


def check(evidence: Evidence) -> Iterator[Finding]:
    recording, columns = evidence.recording, evidence.recording.columns
    ranges = [form.scalar_range for form in recording.forms]
    if not any(ranges):
        return
    low = recording.per_event([each.low if each else _ANY.min for each in ranges], np.int64)
    high = recording.per_event([each.high if each and each.high is not None else _ANY.max for each in ranges], np.int64)
    events = np.flatnonzero((columns.scalar < low) | (columns.scalar > high))
    for group in groups(events, columns.source[events]):
        form = recording.form(group[0])
        assert form.scalar is not None
        assert form.scalar_range is not None
        headline = form.scalar_range.complaint.format(value=form.scalar.from_bits(columns.scalar.item(group[0])))
        yield evidence.finding("bad-parameter", True, headline, [evidence.at_event(group[0])], group)
