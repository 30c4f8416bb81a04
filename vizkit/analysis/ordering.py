"""Happens-before within one core: which conflicting accesses nothing orders, and what auto-sync would insert.

Each pipe knows, for every pipe, the last event up to which that pipe's work is complete. Sets carry that knowledge
and waits take it up. Whatever the scalar unit knows, every instruction that it issues later knows too.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from vizkit.analysis.accesses import Accesses, ranges
from vizkit.isa.form import PIPES

S, MTE2, V, MTE3 = range(4)
# Rows of the table of last accesses: each pipe's plain writes, atomic writes, then each pipe's reads.
_ATOMIC, _READS = 4, 5
_PIPE_OF_ROW = (S, MTE2, V, MTE3, MTE3, S, MTE2, V, MTE3)
_FEW_SPANS = 4


class Hazard(NamedTuple):
    earlier: int
    later: int
    kind: str  # "RAW", "WAR" or "WAW"


class Ordering(NamedTuple):
    races: list[Hazard]
    ordered_to: list[int]  # for each race, the last event up to which the pipe of `earlier` is known to be complete
    inserted: list[Hazard]  # the compiler makes `later` wait for everything issued so far to the pipe of `earlier`


def compiler_orders(first: int, second: int) -> bool:
    return S in (first, second) or first == second == V


def order(accesses: Accesses) -> Ordering:
    recording = accesses.recording
    pipes = recording.per_event([PIPES.index(form.pipe) for form in recording.forms], np.int8).tolist()
    forms, blocks, values = (
        column.tolist() for column in (recording.columns.form, recording.columns.block, recording.columns.value)
    )
    syncs = [form.sync for form in recording.forms]
    in_order = {S, V} if recording.family == "950" else {S}  # pipes whose work the hardware itself orders
    clocks: dict[int, list[list[int]]] = defaultdict(lambda: [[-1] * 4 for _ in PIPES])
    raised: dict[int, list[int]] = {}
    result = Ordering([], [], [])

    conflicts = _conflicts(accesses, pipes)
    due, hazards = next(conflicts, (-1, []))
    for event, (form, block, pipe) in enumerate(zip(forms, blocks, pipes, strict=True)):
        if (sync := syncs[form]) is not None:
            done = clocks[block]
            if sync.action == "set":
                raised[event] = known = done[pipe].copy()
                known[pipe] = event
            elif sync.action == "wait":
                _learn(done, pipe, raised.pop(event - values[event], done[pipe]))
            elif sync.source == "ALL":
                done[:] = [[event] * 4 for _ in PIPES]
            elif pipe != S:
                done[pipe][pipe] = event
        elif event == due:
            done = clocks[block]
            unordered = [
                (other, Hazard(earlier, event, kind))
                for other, earlier, kind in hazards
                if earlier > done[pipe][other] and not (other == pipe and pipe in in_order)
            ]
            for other, hazard in unordered:
                if recording.auto_sync and compiler_orders(other, pipe) and hazard.earlier > done[pipe][other]:
                    known = done[other].copy()
                    known[other] = event - 1
                    _learn(done, pipe, known)
                    result.inserted.append(hazard)
            for other, hazard in unordered:
                if hazard.earlier > done[pipe][other]:
                    result.races.append(hazard)
                    result.ordered_to.append(done[pipe][other])
            due, hazards = next(conflicts, (-1, []))
    return result


def _learn(done: list[list[int]], pipe: int, known: list[int]) -> None:
    for learner in range(4) if pipe == S else (pipe,):
        done[learner] = [mine if mine > theirs else theirs for mine, theirs in zip(done[learner], known, strict=True)]


def _conflicts(accesses: Accesses, pipes: list[int]) -> Iterator[tuple[int, list[tuple[int, int, str]]]]:
    """For each event that touches memory: the last earlier event of each pipe that conflicts with it on some byte."""
    segments, touches, starts, ends = _touches(accesses)
    last = np.full((len(_PIPE_OF_ROW), segments), -1, np.int32)
    writes = last[:_READS]
    first_of, last_of = starts.tolist(), ends.tolist()
    current = -1
    hazards: list[tuple[int, int, str]] = []
    updates: list[tuple[int, int | slice | np.ndarray]] = []
    for event, way, begin, end in touches:
        if event != current:
            if current >= 0:
                yield current, hazards
            for row, where in updates:
                last[row, where] = current
            current, hazards, updates = event, [], []
        table, row = (writes, _READS + pipes[event]) if way == 0 else (last, pipes[event] if way == 1 else _ATOMIC)
        wheres: list[int | slice | np.ndarray]
        if end - begin > _FEW_SPANS:
            wheres = [ranges(starts[begin:end], ends[begin:end] - starts[begin:end])]
        else:
            pairs = zip(first_of[begin:end], last_of[begin:end], strict=True)
            wheres = [low if high == low + 1 else slice(low, high) for low, high in pairs]
        for where in wheres:
            latest = table[:, where] if isinstance(where, int) else np.maximum.reduce(table[:, where], axis=1)
            for at, earlier in enumerate(latest.tolist()):
                if earlier >= 0 and not at == row == _ATOMIC:
                    hazards.append((_PIPE_OF_ROW[at], earlier, "WAR" if at >= _READS else "WAW" if way else "RAW"))
            updates.append((row, where))
    if current >= 0:
        yield current, hazards


def _touches(accesses: Accesses) -> tuple[int, Iterator[tuple[int, ...]], np.ndarray, np.ndarray]:
    """Cuts each block's memories at every span's ends, so that a table over the segments is exact to the byte.

    Returns the number of segments; (event, way, first span, last span + 1) for each way that an event touches memory
    (0 reads, 1 writes, 2 atomic writes); and each span's range of segments.
    """
    tensors = len(accesses.recording.tensors)
    written = np.isin(accesses.buffer, accesses.buffer[accesses.in_gm & accesses.writes])
    spans = accesses.spans(np.flatnonzero(~accesses.in_gm | written))
    memory = np.minimum(accesses.buffer, tensors) + accesses.block.astype(np.int64) * (tensors + 1)
    base = np.unique(memory, return_inverse=True)[1][spans.access] << 40
    edges, segment = np.unique(np.concatenate([base + spans.low, base + spans.high]), return_inverse=True)
    key = (accesses.event.astype(np.int64) * 3 + accesses.writes + accesses.atomic)[spans.access]
    by_key = np.argsort(key, kind="stable")
    keys, begins = np.unique(key[by_key], return_index=True)
    columns = keys // 3, keys % 3, begins, np.append(begins[1:], key.size)[: keys.size]
    touches = zip(*(column.tolist() for column in columns), strict=True)
    return edges.size, touches, segment[: key.size][by_key], segment[key.size :][by_key]
