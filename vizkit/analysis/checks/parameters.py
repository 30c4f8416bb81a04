"""bad-parameter and truncated-copy: calls that the hardware does not run as written."""

import re
from collections.abc import Iterator

import numpy as np

from vizkit.analysis import words
from vizkit.analysis.arrays import groups
from vizkit.analysis.checks.evidence import Evidence
from vizkit.analysis.checks.findings import Finding, Span
from vizkit.analysis.mismatch import verdict
from vizkit.hardware.chips import MAX_UB_BYTES
from vizkit.isa import Form

# These may accumulate into src1 from one repeat to the next.
_ACCUMULATING = ("Add", "Sub", "Mul", "Max", "Min")


def check(evidence: Evidence) -> Iterator[Finding]:
    recording, source = evidence.recording, evidence.recording.columns.source
    # Problems that differ only in their numbers are repeats of one.
    kinds: dict[str, int] = {"": 0}
    kind = recording.per_event(
        [kinds.setdefault(re.sub(r"-?\d[\d,]*", "", "|".join(f.problems)), len(kinds)) for f in recording.forms]
    )
    events = np.flatnonzero(kind)
    for group in groups(events, source[events], kind[events]):
        yield _bad_parameter(evidence, group)
    events = np.flatnonzero(recording.per_event(["dropped_bytes" in form.params for form in recording.forms], bool))
    for group in groups(events, source[events]):
        yield _truncated(evidence, group)
    yield from _overlaps(evidence)


def _bad_parameter(evidence: Evidence, events: np.ndarray) -> Finding:
    form = evidence.recording.form(events[0])
    first, *others = form.problems
    advice = ""
    if first.startswith("repeat_times"):
        advice = "Issue it in pieces that fit, moving the operands on each time, or use the count form."
    elif "does not fit" in first:
        advice = "A negative size is usually a last block's or a tail's share; a large one must be split."
    return evidence.finding(
        "bad-parameter",
        not all(" acts as " in problem for problem in form.problems),  # an oversized mask is documented to clamp
        first if first.startswith(form.name) else f"{form.name}: {first}",
        [evidence.at_event(events[0]), *others, evidence.fields_behind(events[0]), advice],
        events,
    )


def _truncated(evidence: Evidence, events: np.ndarray) -> Finding:
    recording, event = evidence.recording, int(events[0])
    form, (row, address) = recording.form(event), recording.places(event)[0]
    dtype, moved, dropped = form.operands[0].dtype, form.operands[0].layout.nbytes, form.params["dropped_bytes"]
    buffer, lost = recording.buffers[row], (address + moved, address + moved + dropped)
    elements = words.counted(dropped // dtype.itemsize, "element")
    fix = (
        "Adds with 0, which stops at any element"
        if form.kind == "vector"
        else "DataCopyPad with the exact length in bytes"
    )
    return evidence.finding(
        "truncated-copy",
        not verdict(recording).matches,
        f"DataCopy moves whole 32-byte data blocks: {moved + dropped:,} B asked, {moved:,} B moved, {elements} dropped",
        [
            evidence.at_event(event),
            f"not copied: {words.byte_range(recording, buffer, *lost, dtype)}",
            evidence.fields_behind(event),
            f"Use {fix}. Rounding the count up would spill into what follows.",
        ],
        events,
        spans=[Span(buffer.space, buffer.name, buffer.block, *lost)],
    )


def _overlaps(evidence: Evidence) -> Iterator[Finding]:
    """A vector instruction's source and destination must be the same lanes, or apart."""
    accesses, recording = evidence.accesses, evidence.recording
    computes = recording.per_event([form.kind == "vector" for form in recording.forms], bool)[accesses.event]
    rows = np.flatnonzero(computes & (accesses.position > 0) & accesses.reads)
    results = np.searchsorted(accesses.event, accesses.event[rows])
    near = (
        (accesses.position[results] == 0)
        & (accesses.low[rows] < accesses.high[results])
        & (accesses.low[results] < accesses.high[rows])
    )
    # Operands whose buffers lie apart can meet only through an overrun, which is reported as that.
    start = accesses.of_buffers("address")
    end = start + accesses.of_buffers("nbytes")
    near &= (start[rows] < end[results]) & (start[results] < end[rows])
    rows, results = rows[near], results[near]
    leads = accesses.address[results] - accesses.address[rows]
    illegal = np.zeros(rows.size, bool)
    for same in groups(np.arange(rows.size), accesses.shape[rows], leads):
        row = rows[same[0]]
        illegal[same] = _clobbers(recording.form(accesses.event[row]), int(accesses.position[row]), int(leads[same[0]]))
    rows = rows[illegal]
    for group in groups(rows, accesses.source[rows], accesses.position[rows]):
        first = int(group[0])
        result, role = int(accesses.of_event(accesses.event[first])[0]), accesses.operands[accesses.shape[first]].role
        yield evidence.finding(
            "bad-parameter",
            not verdict(recording).matches,
            f"{evidence.call(first)}'s dst partly overlaps its {role}, so it may overwrite lanes before it reads them",
            [
                evidence.at(first),
                f"dst is {evidence.place(result)}; {role} is {evidence.place(first)}",
                "Give the result a buffer of its own, or make the two exactly the same lanes.",
            ],
            accesses.event[group],
            spans=[evidence.span(first, max(accesses.low[[first, result]]), min(accesses.high[[first, result]]))],
        )


def _clobbers(form: Form, position: int, lead: int) -> bool:
    """Whether a result lane lands on a source lane that a later result lane still needs."""
    result, source = form.operands[0], form.operands[position]
    if form.name in _ACCUMULATING and result.strides and source.strides and 0 in (result.strides[1], source.strides[1]):
        return False
    if (
        not lead
        and result.dtype.itemsize == source.dtype.itemsize
        and np.array_equal(result.offsets(), source.offsets())
    ):
        return form.name == "Gather" and source.role == "src"
    if result.layout.nbytes > MAX_UB_BYTES:
        return True
    written = result.offsets() - result.layout.low
    first_write = np.full(result.layout.high - result.layout.low, result.lanes)
    for byte in range(result.dtype.itemsize):
        first_write[(written + byte)[::-1]] = np.arange(result.lanes)[::-1]
    for feed in form.feeds():
        if feed.operand == position:
            for byte in {0, source.dtype.itemsize - 1}:
                at = source.offsets()[feed.src] + byte - lead - result.layout.low
                inside = (at >= 0) & (at < first_write.size)
                if (first_write[at[inside]] < feed.dst[inside]).any():
                    return True
    return False
