"""What the checks found, tied to the steps and the bytes that the player can show."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vizkit import ops
from vizkit.analysis.checks.findings import Finding
from vizkit.trace import Recording
from vizkit.views.scene.instructions import FARTHEST
from vizkit.views.scene.memories import memory_id
from vizkit.views.scene.packing import Section
from vizkit.views.scene.steps import Steps

# Beyond either, checking would hold up the display.
MOST_STEPS, MOST_GM_BYTES = 200_000, 64 << 20
_MOST_JUMPS = 6


def affordable(recording: Recording) -> bool:
    gm_bytes = sum(tensor.spec.nbytes for tensor in recording.tensors.values())
    return len(recording) + recording.hits.buffer.size <= MOST_STEPS and gm_bytes <= MOST_GM_BYTES


def gather(recording: Recording) -> list[Finding]:
    """Errors first."""
    return sorted(ops.findings(recording), key=lambda each: each.severity != "error") if affordable(recording) else []


def blocks_at_fault(recording: Recording, found: Sequence[Finding]) -> list[int]:
    """Those of each finding's first two events, which for a race are its two sides."""
    return [recording.columns.block.item(event) for finding in found for event in finding.events[:2]]


def _describe(recording: Recording, finding: Finding, steps: Steps, events: np.ndarray) -> dict[str, Any]:
    names = list(recording.tensors)
    spans = [
        (names.index(buffer) if space == "GM" else len(names) + block, *np.clip([low, high], 0, FARTHEST).tolist())
        for space, buffer, block, low, high in finding.spans
    ]

    def at_fault(step: int) -> bool:
        row, address = steps.accesses[steps.rows[step].first_access]
        return any(memory == memory_id(recording, row) and low <= address < high for memory, low, high in spans)

    jumps = []
    for event in finding.events[:_MOST_JUMPS]:
        own = range(*np.searchsorted(events, [event, event + 1]))
        if own:  # a run of scalar accesses has a step for each
            jumps.append(next(filter(at_fault, own), own[-1]) if len(own) > 1 else own[0])
    headline, _, rest = finding.message.partition("\n")
    return {
        "severity": finding.severity,
        "code": finding.code,
        "headline": headline,
        "lines": [line.strip() for line in rest.splitlines()],
        "steps": jumps,
        "leftOut": bool(finding.events) and not jumps,
        "spans": spans,
    }


def section(recording: Recording, found: Sequence[Finding], steps: Steps) -> Section:
    events = steps.column("event")
    return {"list": [_describe(recording, finding, steps, events) for finding in found]}
