"""unwritten-output and mismatch: what GM holds at the end."""

from collections.abc import Iterator

import numpy as np

from vizkit.analysis import words
from vizkit.analysis.checks.findings import Evidence, Finding
from vizkit.analysis.checks.history import history
from vizkit.analysis.checks.undefined import runs
from vizkit.analysis.mismatch import wrong_elements
from vizkit.isa import Mark
from vizkit.trace import Tensor

_SHOWN = 3


def check(evidence: Evidence) -> Iterator[Finding]:
    recording = evidence.recording
    if recording.stopped or not evidence.stands_alone:  # then the outputs say nothing more
        return
    for tensor in recording.tensors.values():
        if tensor.contents is None and not recording.partial and not evidence.is_workspace(tensor.name):
            unwritten, expected = tensor.marks() == Mark.FRESH, recording.expected.get(tensor.name)
            if expected is not None and expected.promised is not None:
                unwritten &= expected.promised
            if unwritten.any():
                yield _unwritten(evidence, tensor, unwritten)
    for name in recording.expected:
        if (wrong := wrong_elements(recording, name)).any():
            yield _mismatch(evidence, recording.tensors[name], wrong)


def writers(evidence: Evidence, tensor: Tensor, flat: int) -> np.ndarray:
    """The accesses that wrote an element, in order."""
    accesses, item = evidence.accesses, tensor.spec.dtype.itemsize
    low, high, row = flat * item, (flat + 1) * item, list(evidence.recording.tensors).index(tensor.name)
    spans = accesses.spans(
        np.flatnonzero(accesses.writes & (accesses.buffer == row) & (accesses.low < high) & (low < accesses.high))
    )
    return spans.access[(spans.low < high) & (low < spans.high)]


def _unwritten(evidence: Evidence, tensor: Tensor, unwritten: np.ndarray) -> Finding:
    flat, count = unwritten.ravel(), int(unwritten.sum())
    first = int(flat.argmax())
    nearest = writers(evidence, tensor, first - 1 if first else int(flat.argmin()))[-1:]
    lines = [f"the nearest store: {evidence.at(access)}" for access in nearest]
    advice = "Do the blocks' shares and the tail tiles cover the whole tensor, at the right offsets?"
    itemsize = tensor.spec.dtype.itemsize
    one_in_each = abs((flat.size - count) * itemsize - flat.size) < itemsize
    if one_in_each and nearest.size and evidence.call(nearest[0]) == "DataCopyPad":
        advice += f" Only 1 in {itemsize} is written: was DataCopyPad given elements, where it takes bytes?"
    return evidence.finding(
        "unwritten-output",
        True,
        words.share(tensor.name, tensor.for_caller(unwritten), "is never written", "are never written"),
        [*lines, advice],
        evidence.accesses.event[nearest],
        count=count,
        spans=runs(tensor.name, flat, itemsize),
    )


def _mismatch(evidence: Evidence, tensor: Tensor, wrong: np.ndarray) -> Finding:
    accesses, recording, flat = evidence.accesses, evidence.recording, wrong.ravel()
    actual, expected, defined = (
        tensor.values().ravel(),
        recording.expected[tensor.name].values,
        tensor.defined().ravel(),
    )
    lines: list[str] = []
    events: list[int] = []
    story: list[str] = []
    untouched = wrong & (tensor.marks() == Mark.FRESH)
    # Of elements that nothing wrote, one says it all.
    shown = np.union1d(np.flatnonzero(wrong & ~untouched)[:_SHOWN], np.flatnonzero(untouched)[:1])
    for at in shown.tolist():
        stores, value = writers(evidence, tensor, at), _number(actual[at]) if defined[at] else "undefined"
        author = "nothing wrote it"
        if stores.size:
            event = int(accesses.event[stores[-1]])
            author = f"written by block {accesses.block[stores[-1]]}, tile {recording.columns.tile[event]}"
            if np.unique(accesses.block[stores]).size > 1:
                author += f"; in all by {words.numbered('block', accesses.block[stores])}"
            if not events:
                lines.insert(0, evidence.at(stores[-1]))
                story = history(evidence, int(stores[-1]), at, tensor) if defined[at] else []
            events += [event, *accesses.event[stores].tolist()]
        lines.append(f"{words.element(tensor, at)} is {value}, expected {_number(expected.flat[at])}: {author}")
    if untouched.sum() > 1:
        where = words.selection(tensor.name, tensor.for_caller(untouched))
        lines.append(f"Nothing wrote {where} ({untouched.sum():,} of the wrong elements).")
    return evidence.finding(
        "mismatch",
        True,
        words.share(
            tensor.name, tensor.for_caller(wrong), "differs from what was expected", "differ from what was expected"
        ),
        [*lines, *story, *recording.notes],
        events,
        count=int(flat.sum()),
        spans=runs(tensor.name, flat, tensor.spec.dtype.itemsize),
    )


def _number(value: np.generic) -> str:
    return str(value) if value.dtype.kind in "iub" else f"{float(value):.8g}"
