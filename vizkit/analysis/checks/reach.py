"""Whether some bytes matter: replay with them marked, and see if the mark reaches GM or the scalar unit."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from vizkit.analysis.accesses import Accesses
from vizkit.isa import Mark, Memory
from vizkit.trace import Replay
from vizkit.trace.replay import needed_events

_FIRST_MARK = Mark.OUTSIDE + 1


def harmful(accesses: Accesses, overruns: Sequence[np.ndarray], *, whole: bool = False) -> set[int]:
    """Which of these groups of accesses have an effect, through their bytes beyond the buffer or else through all."""
    # A higher mark hides a lower, so look again after each find.
    found = set(range(255 - _FIRST_MARK, len(overruns)))  # too many to tell apart
    while (left := {at: rows for at, rows in enumerate(overruns) if at not in found}) and (
        more := _replay(accesses, left, whole)
    ):
        found |= more
    return found


def _replay(accesses: Accesses, overruns: dict[int, np.ndarray], whole: bool) -> set[int]:
    recording, replay = accesses.recording, Replay(accesses.recording, keep=())
    strays: dict[int, dict[int, int]] = defaultdict(dict)
    for group, rows in overruns.items():
        for row, event in zip(rows.tolist(), accesses.event[rows].tolist(), strict=True):
            strays[event][row] = _FIRST_MARK + group

    reached = set()
    for event in np.flatnonzero(needed_events(recording, recording.columns.block[list(strays)])).tolist():
        ub, own = replay.ub(recording.columns.block.item(event)), strays.get(event, {})
        if recording.form(event).kind == "scalar":
            for row in accesses.of_event(event).tolist():
                replay.run_hit(accesses.hit.item(row))
                if row in own:
                    ub.marks[_stray_bytes(accesses, row, ub, whole)] = own[row]
                if accesses.reads[row] and not accesses.in_gm[row] and accesses.low[row] >= 0:
                    reached.add(int(ub.marks[accesses.low[row] : accesses.high[row]].max(initial=0)))
        else:
            reached.add(_run_marked(accesses, replay, event, ub, own, whole))
        if len(reached) > len(overruns) and all(_FIRST_MARK + group in reached for group in overruns):
            break
    return {group for group in overruns if _FIRST_MARK + group in reached}


def _run_marked(accesses: Accesses, replay: Replay, event: int, ub: Memory, own: dict[int, int], whole: bool) -> int:
    """Stray reads are marked for this instruction alone, and stray writes until they are overwritten."""
    stray = {row: _stray_bytes(accesses, row, ub, whole) for row in own}
    kept = [(stray[row], ub.marks[stray[row]]) for row in own if not accesses.writes[row]]
    for row in own:
        if not accesses.writes[row]:
            ub.marks[stray[row]] = own[row]
    reached = replay.run(event)
    if kept:
        rows = accesses.of_event(event)
        written = accesses.spans(rows[accesses.writes[rows] & ~accesses.in_gm[rows]])
        bounds = np.sort(np.concatenate([written.low, written.high]))
        for addresses, marks in kept:
            intact = np.searchsorted(bounds, addresses, side="right") % 2 == 0
            ub.marks[addresses[intact]] = marks[intact]
    for row in own:
        if accesses.writes[row]:
            ub.marks[stray[row]] = own[row]
    return reached


def _stray_bytes(accesses: Accesses, row: int, ub: Memory, whole: bool) -> np.ndarray:
    buffer, shape = accesses.buffer_of(row), accesses.shape[row]
    if shape < 0 or accesses.operands[shape].layout.contiguous:
        touched = np.arange(max(accesses.low[row], 0), min(accesses.high[row], ub.size))
    else:
        touched = accesses.address[row] + accesses.operands[shape].layout.offsets()
    beyond = whole | (touched < buffer.address) | (touched >= buffer.address + buffer.nbytes)
    return touched[beyond & (touched >= 0) & (touched < ub.size)]
