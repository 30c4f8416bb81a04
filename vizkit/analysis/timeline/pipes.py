"""Places events on each block's four in-order pipes, as early as their flags and barriers allow."""

from collections import defaultdict
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from vizkit.analysis.accesses import Accesses
from vizkit.analysis.order.conflicts import S
from vizkit.analysis.order.happens_before import order
from vizkit.isa import Form
from vizkit.isa.form import PIPES
from vizkit.trace import Recording


class Stall(IntEnum):
    """Why a pipe stood idle before an event."""

    NONE = 0
    FLAG = 1  # a wait, for its set
    ISSUE = 2  # the scalar unit had not reached it
    BARRIER = 3  # a barrier on all pipes, for the last of them
    AUTO_SYNC = 4  # a wait that the compiler inserts
    SYNC_ALL = 5  # for the last block to arrive
    GM = 6  # the chip's GM bandwidth was used up


class Placed(NamedTuple):
    """By event, in cycles from the start of its block."""

    start: np.ndarray
    stalled: np.ndarray
    reason: np.ndarray
    waited_for: np.ndarray


def _rule(form: Form) -> Stall:
    if form.sync is None:
        return Stall.NONE
    if form.sync.action == "barrier" and form.sync.source == "ALL":
        return Stall.BARRIER
    return {"wait": Stall.FLAG, "sync_all": Stall.SYNC_ALL}.get(form.sync.action, Stall.NONE)


class Pipes:
    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.pipe = recording.per_event([PIPES.index(form.pipe) for form in recording.forms], np.int8)
        self.rule = recording.per_event([_rule(form) for form in recording.forms], np.int8)
        # Only an insertion before scalar work can cost time: in-order issue and pipes already give the others.
        self.drains: dict[int, list[int]] = defaultdict(list)
        if recording.auto_sync and recording.scalar_runs.size:
            earlier, later, *_ = order(Accesses(recording)).inserted
            scalar = self.pipe[later] == S
            self.rule[later[scalar]] = Stall.AUTO_SYNC
            for event, pipe in zip(later[scalar].tolist(), self.pipe[earlier[scalar]].tolist(), strict=True):
                self.drains[event].append(pipe)

    def place(self, durations: np.ndarray, not_before: np.ndarray) -> Placed:
        """`not_before` is the earliest that GM can serve each event."""
        count, columns = len(self.recording), self.recording.columns
        _, flag, issue, barrier, auto_sync, sync_all, gm = map(int, Stall)
        # The extra last entry of `ends` answers for event -1, which a pipe has run before its first.
        ends = np.zeros(count + 1, np.int64)
        stalls = np.zeros(count, np.int64), np.zeros(count, np.int8), np.full(count, -1, np.int32)
        # Memoryviews are nearly as quick to index as lists, in a fifth of the memory.
        end, stalled, reason, waited_for = (each.data for each in (ends, *stalls))
        latest: dict[int, list[int]] = defaultdict(lambda: [-1] * len(PIPES))
        gathered: dict[int, int] = {}  # each block that stands at a SyncAll, and that event

        def release(block: int) -> None:
            """End the SyncAll at which this block stands. Blocks that it does not join may stand at another."""
            form = columns.form[gathered[block]]
            met = [gathered.pop(each) for each, event in list(gathered.items()) if columns.form[event] == form]
            last = max(met, key=end.__getitem__)
            for waiting in met:
                if delay := end[last] - end[waiting]:
                    end[waiting], reason[waiting], waited_for[waiting] = end[last], sync_all, last
                    stalled[waiting] += delay

        rows = (columns.block, self.pipe, self.rule, columns.awaited, durations, not_before)
        for event, (block, pipe, rule, awaited, cycles, served) in enumerate(
            zip(*(each.data for each in rows), strict=True)
        ):
            if block in gathered:  # blocks run on from a SyncAll only once all have reached it
                release(block)
            last = latest[block]
            free, cause, why = end[last[pipe]], last[S], issue
            if rule == flag:
                if awaited >= 0 and end[awaited] >= end[cause]:
                    cause, why = awaited, flag
            elif rule:
                drained = [last[other] for other in self.drains[event]] if rule == auto_sync else last
                cause, why = max(drained, key=end.__getitem__), auto_sync if rule == auto_sync else barrier
                if rule == sync_all:
                    gathered[block] = event
            start = end[cause]
            if served > start:
                start, cause, why = served, -1, gm
            if start > free:
                stalled[event], reason[event], waited_for[event] = start - free, why, cause
            else:
                start = free
            end[event], last[pipe] = start + cycles, event
        while gathered:
            release(next(iter(gathered)))
        return Placed(ends[:count] - durations, *stalls)
