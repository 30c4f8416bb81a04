"""bad-parameter: a vector instruction's result and source must be the same lanes, or apart."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from vizkit.analysis.arrays import groups
from vizkit.analysis.checks.evidence import Evidence
from vizkit.analysis.checks.findings import Finding
from vizkit.analysis.mismatch import outputs_are_right
from vizkit.isa import Form
from vizkit.isa.layout import REPEAT
from vizkit.isa.vector import VectorForm
from vizkit.machine.chips import MAX_UB_BYTES

# These may accumulate into src1 from one repeat to the next, in these dtypes.
_ACCUMULATING = ("Add", "Sub", "Mul", "Max", "Min", "AddRelu", "SubRelu")
_ACCUMULATED = ("float16", "float32", "int32")
# These may share no byte with a source that is narrower than their result.
_WIDENING = ("Axpy", "MulAddDst")
# These may share no byte with a source, except that upstream's TGATHER gathers over its own offsets, lane for lane.
_KEPT_APART = ("Gather", "Brcb")


class _Overlap(IntEnum):
    ALLOWED = 0
    UNSUPPORTED = 1  # against the rules, though each lane is read before it is overwritten
    DESTRUCTIVE = 2  # a result lane lands on a source lane that a later one still needs
    CARRIED = 3  # in place, but a repeat reads what an earlier one wrote


_SEPARATE = "Give the result a buffer of its own, or make the two exactly the same lanes."
_WORDS = {
    _Overlap.UNSUPPORTED: ("partly overlaps its {role}, which the hardware does not support", _SEPARATE),
    _Overlap.DESTRUCTIVE: ("partly overlaps its {role}, so it may overwrite lanes before it reads them", _SEPARATE),
    _Overlap.CARRIED: (
        "is its {role} in a later repeat, which the hardware does not support",
        f"Only {', '.join(_ACCUMULATING)} may accumulate across repeats: into src1, with a repeat stride of 0, "
        "in float16, float32 or int32.",
    ),
}


def check(evidence: Evidence) -> Iterator[Finding]:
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
    kind = np.zeros(rows.size, np.int8)
    for same in groups(np.arange(rows.size), accesses.shape[rows], leads):
        row = rows[same[0]]
        kind[same] = _judge(recording.form(accesses.event[row]), int(accesses.position[row]), int(leads[same[0]]))
    rows, kind = rows[kind > 0], kind[kind > 0]
    for same in groups(np.arange(rows.size), accesses.source[rows], accesses.position[rows], kind):
        group, destroys = rows[same], kind[same[0]] == _Overlap.DESTRUCTIVE
        first, (overlap, advice) = int(group[0]), _WORDS[_Overlap(kind[same[0]])]
        result, role = int(accesses.of_event(accesses.event[first])[0]), accesses.operands[accesses.shape[first]].role
        yield evidence.finding(
            "bad-parameter",
            bool(destroys) and not outputs_are_right(recording),
            f"{evidence.call(first)}'s dst {overlap.format(role=role)}",
            [
                evidence.at(first),
                f"dst is {evidence.place(result)}; {role} is {evidence.place(first)}",
                advice,
            ],
            accesses.event[group],
            spans=[evidence.span(first, max(accesses.low[[first, result]]), min(accesses.high[[first, result]]))],
        )


def _judge(form: Form, position: int, lead: int) -> _Overlap:
    """`lead` is how many bytes the result's address is ahead of that source's."""
    result, source = form.operands[0], form.operands[position]
    same_width = result.dtype.itemsize == source.dtype.itemsize
    each = _repeat_lanes(form) if same_width else 0
    accumulates = _may_accumulate(form, position)
    if not lead and same_width and np.array_equal(result.offsets(), source.offsets()):
        if (form.name, source.role) == ("Gather", "src"):
            return _Overlap.DESTRUCTIVE
        revisits = each and result.strides and np.isin(result.offsets()[each:], result.offsets()[:each]).any()
        return _Overlap.CARRIED if revisits and not accumulates else _Overlap.ALLOWED
    if result.layout.nbytes > MAX_UB_BYTES:
        return _Overlap.DESTRUCTIVE
    writer, reader = _meetings(form, position, lead)
    if accumulates and each:
        other_lane = writer % each != reader % each
        writer, reader = writer[other_lane], reader[other_lane]
    if (writer < reader).any():
        return _Overlap.DESTRUCTIVE
    if form.name in _KEPT_APART or (form.name in _WIDENING and not same_width):
        return _Overlap.UNSUPPORTED if writer.size else _Overlap.ALLOWED
    # Narrowing in place, as a Cast or a reduction does, is allowed.
    shifted = each and ((writer != reader) & (writer // each == reader // each)).any()
    return _Overlap.UNSUPPORTED if shifted else _Overlap.ALLOWED


def _may_accumulate(form: Form, position: int) -> bool:
    result, source = form.operands[0], form.operands[position]
    if form.name not in _ACCUMULATING or source.role != "src1" or not (result.strides and source.strides):
        return False
    return result.dtype.name in _ACCUMULATED and 0 in (result.strides[1], source.strides[1])


def _repeat_lanes(form: Form) -> int:
    """The lanes in one repeat of an instruction that works lane by lane, else 0."""
    if not isinstance(form, VectorForm):
        return 0
    if form.name != "Select":
        return form.repeat_lanes
    result = form.operands[0]
    is_masked = result.strides is not None and "mask_mode" not in form.params
    return result.lanes // form.repeats if is_masked else REPEAT // result.dtype.itemsize


def _meetings(form: Form, position: int, lead: int) -> tuple[np.ndarray, np.ndarray]:
    """For the source's lanes that get overwritten: the first result lane that does it, and one that reads them."""
    result, source = form.operands[0], form.operands[position]
    written = result.offsets() - result.layout.low
    first_write = np.full(result.layout.high - result.layout.low, -1)
    for byte in range(result.dtype.itemsize):
        first_write[(written + byte)[::-1]] = np.arange(result.lanes)[::-1]
    pairs = [np.empty((2, 0), np.int64)]
    for feed in form.feeds():
        if feed.operand == position:
            for byte in {0, source.dtype.itemsize - 1}:
                at = source.offsets()[feed.src] + byte - lead - result.layout.low
                inside = (at >= 0) & (at < first_write.size)
                pairs.append(np.stack([first_write[at[inside]], feed.dst[inside]]))
    writer, reader = np.hstack(pairs)
    return writer[writer >= 0], reader[writer >= 0]
