"""Finding the bytes of GM that different blocks use between the same two SyncAlls."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vizkit.analysis.accesses import Accesses, Spans
from vizkit.analysis.arrays import groups, true_runs, uncovered_starts
from vizkit.trace import Recording


class Clash(NamedTuple):
    first: int  # accesses
    second: int
    low: int
    high: int
    blocks: np.ndarray  # all that touch the first contested byte
    involved: np.ndarray  # every access of the same line that is in a clash
    contested: list[list[int]]  # the byte ranges on which those clash


def clashes(accesses: Accesses, spans: Spans, one: np.ndarray, other: np.ndarray) -> Iterator[Clash]:
    """Where a span marked `one` meets a span of another block marked `other`. One clash a tensor and line."""
    recording, block = accesses.recording, accesses.block[spans.access].astype(np.int64)
    joins = [form.params.get("used_cores", recording.block_dim) * (form.name == "SyncAll") for form in recording.forms]
    seen: set[object] = set()
    # A SyncAll joins the first so many blocks. Take each such team in turn, from the smallest, and count the SyncAlls
    # that join all of it. The previous team's blocks have been held against each other, and now count as one.
    previous = 0
    for team in sorted({size for size in joins if 0 < size < recording.block_dim} | {recording.block_dim}):
        epoch = _passed(recording, recording.per_event([size >= team for size in joins], bool))
        epoch, party, inside = epoch[accesses.event[spans.access]], np.maximum(block, previous - 1), block < team
        yield from _clashes(accesses, spans, one & inside, other & inside, epoch, party, seen)
        previous = team


def _passed(recording: Recording, barriers: np.ndarray) -> np.ndarray:
    """For each event, how many of the flagged events its block has passed."""
    passed = np.zeros(len(recording), np.int64)
    if barriers.any():
        for events in groups(np.arange(len(recording)), recording.columns.block):
            passed[events] = np.cumsum(barriers[events])
    return passed


def _clashes(
    accesses: Accesses,
    spans: Spans,
    one: np.ndarray,
    other: np.ndarray,
    epoch: np.ndarray,
    block: np.ndarray,
    seen: set[object],
) -> Iterator[Clash]:
    """Spans clash when they have the same `epoch` and differ in `block`."""
    scope = (
        np.unique(epoch * len(accesses.recording.tensors) + accesses.buffer[spans.access], return_inverse=True)[1] << 40
    )
    edges, segment = np.unique(np.concatenate([scope + spans.low, scope + spans.high]), return_inverse=True)
    start, end = segment.reshape(2, -1)
    ones, others, either = (
        _blocks_over(edges.size, start[mask], end[mask], block[mask]) for mask in (one, other, one | other)
    )
    contested = (ones > 0) & (others > 0) & (either > 1)
    before = np.concatenate([[0], np.cumsum(contested)])
    rows = np.flatnonzero(one & (before[end] > before[start]))
    for group in groups(rows, accesses.source[spans.access[rows]], accesses.buffer[spans.access[rows]]):
        for mine in group[:64]:  # a span may be contested only among others
            at = start[mine] + contested[start[mine] : end[mine]].argmax()
            there = (start <= at) & (at < end) & (one | other)
            if (rivals := np.flatnonzero(there & other & (block != block[mine]))).size:
                pair = np.array([mine, rivals[0]])
                first, second = sorted(spans.access[pair].tolist())
                if (key := (accesses.buffer[first], frozenset(accesses.source[[first, second]].tolist()))) not in seen:
                    seen.add(key)
                    low, high = int(spans.low[pair].max()), int(spans.high[pair].min())
                    covered = _blocks_over(edges.size, start[group], end[group], block[group]) > 0
                    ranges = np.unique(edges[true_runs(covered & contested)] & ((1 << 40) - 1), axis=0).tolist()
                    blocks = accesses.block[spans.access[there]]
                    yield Clash(first, second, low, high, blocks, np.unique(spans.access[group]), ranges)
                break


def _blocks_over(segments: int, start: np.ndarray, end: np.ndarray, block: np.ndarray) -> np.ndarray:
    """How many different blocks cover each segment."""
    order = np.lexsort((start, block))
    lift = block[order] * segments  # keeps each block's spans apart from the previous block's
    start, end = start[order] + lift, end[order] + lift
    start = uncovered_starts(start, end)
    new = start < end
    return np.cumsum(
        np.bincount((start - lift)[new], minlength=segments) - np.bincount((end - lift)[new], minlength=segments)
    )
