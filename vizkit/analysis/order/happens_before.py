"""Happens-before within one core: which conflicting accesses nothing orders, and what auto-sync would insert.

Each pipe knows, for every pipe, the last event up to which that pipe's work is complete. Sets carry that knowledge
and waits take it up. Whatever the scalar unit knows, every instruction that it issues later knows too.
"""

from array import array
from typing import NamedTuple

import numpy as np

from vizkit.analysis.accesses import Accesses
from vizkit.analysis.order.conflicts import S, V, conflicts, touches_by_block
from vizkit.isa.form import PIPES
from vizkit.trace import Recording


class Hazards(NamedTuple):
    """Pairs of conflicting events, in the order of the later."""

    earlier: np.ndarray
    later: np.ndarray
    ordered_to: np.ndarray  # the last event up to which the pipe of `earlier` was known to be complete, or -1
    kind: np.ndarray  # a position in conflicts.KINDS


class Ordering(NamedTuple):
    races: Hazards
    inserted: Hazards  # the compiler makes `later` wait for everything issued so far to the pipe of `earlier`


def compiler_orders(first: int, second: int) -> bool:
    return S in (first, second) or first == second == V


def order(accesses: Accesses) -> Ordering:
    """Most blocks of a launch do the same at other addresses of GM, and each such pattern is worked out once."""
    recording, columns = accesses.recording, accesses.recording.columns
    cores = _Cores(recording)
    known: dict[tuple[bytes, ...], tuple[np.ndarray, np.ndarray]] = {}
    found: tuple[list[np.ndarray], list[np.ndarray]] = [], []
    for events, touches in touches_by_block(accesses):
        forms = columns.form[events]
        awaited = events.searchsorted(np.where(columns.awaited[events] < 0, events, columns.awaited[events]))
        if (pattern := (forms.tobytes(), awaited.tobytes(), touches.tobytes())) not in known:
            known[pattern] = cores.follow(forms, awaited, touches)
        for rows, tables in zip(known[pattern], found, strict=True):
            if rows.size:
                tables.append(np.column_stack([np.append(events, -1)[rows[:, :3]], rows[:, 3]]))
    return Ordering(*map(_merged, found))


def _merged(tables: list[np.ndarray]) -> Hazards:
    rows = np.concatenate([np.empty((0, len(Hazards._fields)), np.int64), *tables])
    return Hazards(*rows[np.argsort(rows[:, 1], kind="stable")].T)


class _Cores:
    def __init__(self, recording: Recording) -> None:
        self._pipes = np.array([PIPES.index(form.pipe) for form in recording.forms], np.int8)
        self._syncs = [form.sync for form in recording.forms]
        self._auto_sync = recording.auto_sync
        self._in_order = {S, V} if recording.family == "950" else {S}  # pipes whose work the hardware itself orders

    def follow(self, forms: np.ndarray, awaited: np.ndarray, touches: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """One block's races and insertions, as rows of Hazards. Events are numbered within the block."""
        pipes, syncs = self._pipes[forms].tolist(), self._syncs
        done = [[-1] * 4 for _ in PIPES]
        raised: dict[int, list[int]] = {}
        races, inserted = array("q"), array("q")
        coming = conflicts(touches, pipes)
        due, hazards = next(coming, (-1, []))
        for event, (form, pipe, set_by) in enumerate(zip(forms.data, pipes, awaited.data, strict=True)):
            if (sync := syncs[form]) is not None:
                if sync.action == "set":
                    raised[event] = known = done[pipe].copy()
                    known[pipe] = event
                elif sync.action == "wait":
                    _learn(done, pipe, raised.pop(set_by, done[pipe]))
                elif sync.source == "ALL":
                    done = [[event] * 4 for _ in PIPES]
                elif pipe != S:
                    done[pipe][pipe] = event
            elif event == due:
                unordered = [
                    (other, earlier, kind)
                    for other, earlier, kind in hazards
                    if earlier > done[pipe][other] and not (other == pipe and pipe in self._in_order)
                ]
                for other, earlier, kind in unordered:
                    if self._auto_sync and compiler_orders(other, pipe) and earlier > done[pipe][other]:
                        inserted.extend((earlier, event, done[pipe][other], kind))
                        known = done[other].copy()
                        known[other] = event - 1
                        _learn(done, pipe, known)
                for other, earlier, kind in dict.fromkeys(unordered):
                    if earlier > done[pipe][other]:
                        races.extend((earlier, event, done[pipe][other], kind))
                due, hazards = next(coming, (-1, []))
        return np.array(races).reshape(-1, 4), np.array(inserted).reshape(-1, 4)


def _learn(done: list[list[int]], pipe: int, known: list[int]) -> None:
    for mine in done if pipe == S else (done[pipe],):
        for other, theirs in enumerate(known):
            if theirs > mine[other]:
                mine[other] = theirs
