"""bad-parameter: a shift by a number of bits that the chip does not take."""

from collections.abc import Iterator

import numpy as np

from vizkit.analysis.arrays import groups
from vizkit.analysis.checks.evidence import Evidence
from vizkit.analysis.checks.findings import Finding


def check(evidence: Evidence) -> Iterator[Finding]:
    recording, columns = evidence.recording, evidence.recording.columns
    widths = [
        8 * form.operands[0].dtype.itemsize if form.name in ("ShiftLeft", "ShiftRight") else 0
        for form in recording.forms
    ]
    if not any(widths):
        return
    width = recording.per_event(widths)
    has_limit = recording.family != "950"
    wrong = (width > 0) & ((columns.scalar < 0) | (has_limit & (columns.scalar > width)))
    events = np.flatnonzero(wrong)
    for group in groups(events, columns.source[events]):
        form = recording.form(group[0])
        dtype = form.operands[0].dtype
        allowed = f"0 to {width[group[0]]}" if has_limit else "0 or more"
        distance = dtype.from_bits(columns.scalar.item(group[0]))
        yield evidence.finding(
            "bad-parameter",
            True,
            f"{form.name} shifts {dtype} by {distance:,} bits; it takes {allowed}",
            [evidence.at_event(group[0])],
            group,
        )
