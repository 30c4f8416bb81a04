"""unchecked: a trace of some blocks whose values depend on the blocks that were left out."""

from collections.abc import Iterator

from vizkit.analysis.checks.evidence import Evidence
from vizkit.analysis.checks.findings import Finding


def check(evidence: Evidence) -> Iterator[Finding]:
    recording = evidence.recording
    if recording.lacks_partners:
        traced = f"{len(recording.blocks):,} of {recording.block_dim:,} blocks"
        yield evidence.finding(
            "unchecked",
            False,
            f"outputs and undefined data were not checked, since the trace holds only {traced}",
            [
                "The blocks work together through SyncAll or atomic stores, so these alone compute other values.",
                "Trace every block, at a smaller shape if need be.",
            ],
            [],
            count=1,
        )
