"""undefined-data: bytes that nothing wrote, where they reach GM, the scalar unit or an address."""

from collections.abc import Iterator

import numpy as np

from vizkit.analysis import words
from vizkit.analysis.checks.findings import Evidence, Finding, Span, groups
from vizkit.analysis.lineage import Lineage, lineage
from vizkit.isa import Mark
from vizkit.trace.replay import replay_to


def check(evidence: Evidence) -> Iterator[Finding]:
    if not evidence.stands_alone:
        return
    accesses, recording = evidence.accesses, evidence.recording
    names, tainted = evidence.name_numbers[accesses.buffer], np.isin(accesses.event, recording.taints.event)
    stores = np.flatnonzero(tainted & accesses.in_gm & accesses.writes)
    for group in groups(stores, accesses.source[stores], names[stores]):
        yield _stored(evidence, group)

    is_offsets = np.array([*(operand.role == "src_offset" for operand in accesses.operands), False])[accesses.shape]
    read_undefined = np.append(recording.hits.mark > Mark.DEFINED, False)[accesses.hit]
    in_memory = (accesses.low >= 0) & (accesses.high <= accesses.memory_bytes)  # the others are reported as such
    uses = np.flatnonzero((tainted & is_offsets) | (read_undefined & in_memory))
    for group in groups(uses, accesses.source[uses], names[uses]):
        yield _used(evidence, group)


def _stored(evidence: Evidence, rows: np.ndarray) -> Finding:
    accesses, recording = evidence.accesses, evidence.recording
    tensor = recording.tensors[accesses.buffer_of(rows[0]).name]
    item, expected = tensor.spec.dtype.itemsize, recording.expected.get(tensor.name)
    spans = accesses.spans(rows)
    lows, highs = spans.low // item, -(-spans.high // item)
    stored = np.zeros(tensor.marks().size, bool)
    for low, high in zip(lows.tolist(), highs.tolist(), strict=True):
        stored[low:high] = True
    left = stored & (tensor.marks().ravel() > Mark.DEFINED)
    promised = left if expected is None or expected.promised is None else left & expected.promised.ravel()
    harmful = promised.any() and not evidence.is_workspace(tensor.name)
    shown = promised if harmful else left

    first, lines, marked = int(rows[0]), [], []
    if shown.any():
        flat = int(shown.argmax())
        first = int(spans.access[(lows <= flat) & (flat < highs)][-1])
        where = words.selection(tensor.name, tensor.for_caller(shown.reshape(tensor.spec.stored_shape)))
        lines = [f"{where}: {words.counted(int(shown.sum()), 'element')} of {tensor.name} hold no defined value"]
        lines += _cause(evidence, lineage(accesses, first, np.arange(flat * item, (flat + 1) * item)))
        marked = runs(tensor.name, shown, item)
    if not harmful:
        lines.append("Nothing is promised of those bytes." if left.any() else "None of them stays in the tensor.")
    headline = f"{evidence.call(first)} stores undefined bytes in {tensor.name}"
    events = accesses.event[rows]
    return evidence.finding(
        "undefined-data",
        harmful,
        headline,
        [evidence.at(first), *lines],
        events,
        sides=[accesses.event[first]],
        spans=marked,
    )


def runs(name: str, flat_mask: np.ndarray, itemsize: int) -> list[Span]:
    """The first runs of true elements of a GM tensor."""
    edges = np.flatnonzero(np.diff(flat_mask, prepend=False, append=False))[:512] * itemsize
    return [Span("GM", name, -1, low, high) for low, high in edges.reshape(-1, 2).tolist()]


def _used(evidence: Evidence, rows: np.ndarray) -> Finding:
    accesses, first = evidence.accesses, int(rows[0])
    addresses, event = np.arange(accesses.low[first], accesses.high[first]), int(accesses.event[first])
    if accesses.hit[first] < 0:
        layout, start = accesses.operands[accesses.shape[first]].layout, int(accesses.address[first])
        _, marks = (
            replay_to(evidence.recording, event - 1, int(accesses.block[first]))
            .ub(accesses.block[first])
            .read(layout, start)
        )
        addresses = (start + layout.offsets())[slice(None) if marks is None else marks > Mark.DEFINED]
    low, high = int(addresses[0]), int(addresses[-1]) + 1
    use = "reads an undefined value" if accesses.hit[first] >= 0 else "uses undefined bytes as offsets"
    return evidence.finding(
        "undefined-data",
        True,
        f"{evidence.call(first)} {use} from {accesses.buffer_of(first).name}",
        [
            evidence.at(first),
            f"it reads {evidence.place(first, low, high)}",
            evidence.steered_by(first),
            *_cause(evidence, lineage(accesses, first, addresses)),
        ],
        accesses.event[rows],
        spans=[evidence.span(first, low, high)],
    )


def _cause(evidence: Evidence, found: Lineage) -> list[str]:
    for pieces, sentence, advice in (
        (
            found.unwritten,
            "reads {}, which nothing wrote",
            "Fresh memory is not zero: fill it first, or use only the part that was written.",
        ),
        (found.outside, "reads {}, which lie outside the memory", "Read only what is there."),
        (found.filler, "left only filler in {}", "Use only the payload, or ask the copy to pad with a value."),
    ):
        for access, addresses, _ in pieces[:1]:
            place = evidence.place(access, addresses.min(), addresses.max() + 1)
            return [f"{evidence.call(access)} {sentence.format(place)}:", evidence.at(access), advice]
    return []
