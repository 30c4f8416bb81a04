"""ub-overflow: buffers that do not fit in UB."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from vizkit.analysis import words
from vizkit.analysis.checks.findings import Evidence, Finding, Span
from vizkit.isa import Bursts
from vizkit.trace import Buffer


def check(evidence: Evidence) -> Iterator[Finding]:
    recording, accesses, capacity = evidence.recording, evidence.accesses, evidence.recording.chip.ub_bytes
    first_misfit: dict[int, int] = {}
    for row, buffer in enumerate(recording.buffers):
        if buffer.space == "UB" and not 0 <= buffer.address <= capacity - buffer.nbytes:
            first_misfit.setdefault(buffer.block, row - buffer.slot)
    by_name: dict[str, list[int]] = defaultdict(list)
    for row in first_misfit.values():
        by_name[recording.buffers[row].name].append(row)
    outside = ~accesses.in_gm & ((accesses.high > capacity) | (accesses.low < 0))
    for rows in by_name.values():
        blocks = [recording.buffers[row].block for row in rows]
        yield _overflow(evidence, rows, np.flatnonzero(outside & np.isin(accesses.block, blocks)))


def _overflow(evidence: Evidence, rows: list[int], touches: np.ndarray) -> Finding:
    recording, capacity = evidence.recording, evidence.recording.chip.ub_bytes
    misfit, needed = recording.buffers[rows[0]], recording.ub_reserved[recording.buffers[rows[0]].block]
    own = [each for each in recording.buffers if each.block == misfit.block and each.slot == 0]
    events = [min(recording.buffers[row].event, len(recording) - 1) for row in rows if len(recording)]
    call = "InitBuffer needs" if misfit.kind != "placed" else "The kernel places"
    lines = [evidence.at_event(events[0], recording.sources[misfit.source])] if events else []
    lines += words.table([_budget_row(each, capacity) for each in own])
    lines.append(f"In all, {needed:,} B are needed and {capacity:,} B are available: {needed - capacity:,} B over.")
    if touches.size:
        lines.append(f"The first access beyond UB, where the device faults: {evidence.at(touches[0])}")
    else:
        lines.append("Nothing touches the bytes beyond UB in this run.")
    slots = sum(each.slots for each in own)
    if len({each.nbytes for each in own}) == 1 and slots > 1:
        lines.append(f"These {slots} slots fit at up to {capacity // slots // 32 * 32:,} B each.")
    lines += [_padding(evidence, rows[0]), "Use a smaller tile or fewer slots, and count every slot and its padding."]
    return evidence.finding(
        "ub-overflow",
        touches.size,
        f"{call} {misfit.slots * misfit.nbytes:,} B for {misfit.name} at byte {misfit.address:,}, "
        f"but {max(capacity - misfit.address, 0):,} B of the {capacity:,} B UB are free",
        lines,
        events,
        count=None if events else len(rows),
        spans=[Span("UB", misfit.name, misfit.block, capacity, needed)],
    )


def _budget_row(buffer: Buffer, capacity: int) -> tuple[str, ...]:
    end = buffer.address + buffer.slots * buffer.nbytes
    fits = buffer.address >= 0 and end <= capacity
    return (
        buffer.name,
        f"{buffer.slots} x {buffer.nbytes:,} B",
        f"at [{buffer.address:,}, {end:,})",
        "" if fits else "does not fit",
    )


def _padding(evidence: Evidence, row: int) -> str:
    """How much of the buffer is padding, which tilers tend to forget."""
    accesses, buffer = evidence.accesses, evidence.recording.buffers[row]
    for access in np.flatnonzero((accesses.buffer == row) & accesses.writes & (accesses.shape >= 0))[:1]:
        operand = accesses.operands[accesses.shape[access]]
        if isinstance(operand.payload, Bursts) and isinstance(operand.layout, Bursts):
            payload, width = operand.payload.length, operand.layout.length
            fit = max(evidence.recording.chip.ub_bytes - buffer.address, 0) // buffer.slots // width
            return (
                f"Each row loaded into {buffer.name} is {payload:,} B of payload and {width - payload:,} B of padding; "
                f"at most {fit:,} rows fit."
            )
    return ""
