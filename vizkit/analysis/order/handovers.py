"""The edges between cores. Every way in which one core waits for another is a list of handovers."""

from collections import Counter, defaultdict, deque
from typing import NamedTuple

import numpy as np

from vizkit.analysis.arrays import groups
from vizkit.analysis.order.steps import Steps
from vizkit.isa import Trait, declared
from vizkit.isa.special import partners
from vizkit.trace import Recording


class Handover(NamedTuple):
    """What each of `sets` covers is complete before anything that a core issues after one of `waits`. Both are steps.

    A set covers itself, its core's earlier scalar work, and the work that its pipe knows to be complete.
    """

    sets: list[int]
    waits: list[int]
    follows: tuple[int, ...] = ()  # the sets of earlier handovers that it passes on, as an atomic add to a counter does


def sync_all_handovers(recording: Recording, steps: Steps) -> list[Handover]:
    """The nth SyncAll of a block meets the nth of the same form in the others. Each is both a set and a wait."""
    is_sync_all = [form.sync is not None and form.sync.action == "sync_all" for form in recording.forms]
    events = np.flatnonzero(recording.per_event(is_sync_all, bool))
    form, nth = recording.columns.form[events], np.zeros(events.size, np.int64)
    for rows in groups(np.arange(events.size), recording.columns.block[events], form):
        nth[rows] = np.arange(rows.size)
    meetings = (steps.of_event[met].tolist() for met in groups(events, nth, form))
    return [Handover(met, met) for met in meetings]


def signal_handovers(recording: Recording, steps: Steps) -> list[Handover]:
    """A block's nth CrossCoreWaitFlag of a flag takes the round of sets that its own nth set belongs to."""
    is_signal = [declared(form).has(Trait.SIGNALS_CORES) for form in recording.forms]
    rounds: dict[tuple[int, ...], Handover] = defaultdict(lambda: Handover([], []))
    sets: Counter[tuple[int, ...]] = Counter()
    pending: dict[tuple[int, int], deque[Handover]] = defaultdict(deque)
    for event in np.flatnonzero(recording.per_event(is_signal, bool)).tolist():
        form, block, step = recording.form(event), recording.columns.block.item(event), steps.of_event.item(event)
        flag = form.params["flag_id"]
        if not form.waits:
            mode = form.params["mode_id"]
            sets[flag, mode, block] += 1
            joined = rounds[flag, mode, partners(mode, block, recording.block_dim).start, sets[flag, mode, block]]
            joined.sets.append(step)
            pending[flag, block].append(joined)
        elif pending[flag, block]:
            pending[flag, block].popleft().waits.append(step)
    return [each for each in rounds.values() if each.waits]
