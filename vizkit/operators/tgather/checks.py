"""An index outside src. TGATHER checks none."""

from collections.abc import Iterator

import numpy as np

from vizkit.analysis import words
from vizkit.analysis.checks.evidence import Evidence
from vizkit.analysis.checks.findings import Finding
from vizkit.launching.ports import indices


def index_range(evidence: Evidence) -> Iterator[Finding]:
    tensors = evidence.recording.tensors
    if "indices" not in tensors:
        return
    given, size = indices.values(evidence, "indices"), tensors["src"].spec.size
    gathers = _gathered(evidence)  # one for each row
    bad = np.flatnonzero((given < 0) | (given >= size))
    bad = bad[bad // given.shape[1] < gathers.size]
    rows = gathers[bad // given.shape[1]].tolist()

    def judge(use: indices.Use) -> tuple[bool, str]:
        result = words.element(tensors["dst"], use.flat)
        return True, f"Nothing checks it, so {result} gets whichever bytes lie that far from the start of src."

    uses = [indices.Use(flat, row, [row]) for flat, row in zip(bad.tolist(), rows, strict=True)]
    yield from indices.report(evidence, "indices", f"outside src's elements, 0 to {size - 1:,}", uses, judge)


def _gathered(evidence: Evidence) -> np.ndarray:
    """Each Gather's access to its source."""
    accesses, recording = evidence.accesses, evidence.recording
    called = recording.per_event([form.name == "Gather" for form in recording.forms], bool)[accesses.event]
    return np.flatnonzero(called & np.array([each.role == "src" for each in accesses.operands])[accesses.shape])
