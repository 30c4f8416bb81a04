"""Whether some bytes matter: replay with them marked, and see if the mark reaches GM or the scalar unit."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from vizkit.analysis.memory.accesses import Accesses
from vizkit.isa import Mark
from vizkit.trace import Replay
from vizkit.trace.replay import needed_events

_FIRST_MARK = Mark.OUTSIDE + 1
_Bytes = Callable[[int], np.ndarray]  # the addresses to mark for an access, in its own memory


def harmful(
    accesses: Accesses,
    overruns: Sequence[np.ndarray],
    *,
    whole: bool = False,
    chosen: Mapping[int, np.ndarray] | None = None,
) -> set[int]:
    """Which of these groups of accesses have an effect.

    That is through their bytes beyond the buffer; or with `whole` through all; or through those `chosen` for each.
    """

    def bytes_of(row: int) -> np.ndarray:
        return _stray_bytes(accesses, row, whole) if chosen is None else chosen[row]

    # A higher mark hides a lower, so look again after each find.
    found = set(range(255 - _FIRST_MARK, len(overruns)))  # too many to tell apart
    while (left := {at: rows for at, rows in enumerate(overruns) if at not in found}) and (
        more := _replay(accesses, left, bytes_of)
    ):
        found |= more
    return found


def _replay(accesses: Accesses, overruns: dict[int, np.ndarray], bytes_of: _Bytes) -> set[int]:
    recording, replay = accesses.recording, Replay(accesses.recording, keep=())
    strays: dict[int, dict[int, int]] = defaultdict(dict)
    for group, rows in overruns.items():
        for row, event in zip(rows.tolist(), accesses.event[rows].tolist(), strict=True):
            strays[event][row] = _FIRST_MARK + group

    reached = set()
    for event in np.flatnonzero(needed_events(recording, recording.columns.block[list(strays)])).tolist():
        own = strays.get(event, {})
        if recording.form(event).kind == "scalar":
            for row in accesses.of_event(event).tolist():
                replay.run_hit(accesses.hit.item(row))
                if accesses.in_gm[row]:
                    continue
                marks = replay.memory(accesses.buffer.item(row)).marks
                if row in own:
                    marks[bytes_of(row)] = own[row]
                if accesses.reads[row] and accesses.low[row] >= 0:
                    reached.add(int(marks[accesses.low[row] : accesses.high[row]].max(initial=0)))
        else:
            reached.add(_run_marked(accesses, replay, event, own, bytes_of))
        if len(reached) > len(overruns) and all(_FIRST_MARK + group in reached for group in overruns):
            break
    return {group for group in overruns if _FIRST_MARK + group in reached}


def _run_marked(accesses: Accesses, replay: Replay, event: int, own: dict[int, int], bytes_of: _Bytes) -> int:
    """Stray reads are marked for this instruction alone, and stray writes until they are overwritten."""
    stray = {row: bytes_of(row) for row in own}
    memory = {row: replay.memory(accesses.buffer.item(row)) for row in own}
    marks_before = {row: memory[row].marks[stray[row]] for row in own if not accesses.writes[row]}
    for row in marks_before:
        memory[row].marks[stray[row]] = own[row]
    reached = replay.run(event)
    for row, marks in marks_before.items():
        rows = accesses.of_event(event)
        written = accesses.spans(rows[accesses.writes[rows] & (accesses.memory[rows] == accesses.memory[row])])
        bounds = np.sort(np.concatenate([written.low, written.high]))
        intact = np.searchsorted(bounds, stray[row], side="right") % 2 == 0
        memory[row].marks[stray[row][intact]] = marks[intact]
    for row in own:
        if accesses.writes[row]:
            memory[row].marks[stray[row]] = own[row]
    return reached


def touched(accesses: Accesses, row: int, low: int, high: int) -> np.ndarray:
    """The addresses from `low` up to `high` that an access covers."""
    shape = accesses.shape[row]
    if shape < 0 or accesses.operands[shape].layout.contiguous:
        return np.arange(max(accesses.low[row], low), min(accesses.high[row], high))
    addresses = accesses.address[row] + accesses.operands[shape].layout.offsets()
    return np.asarray(addresses[(addresses >= low) & (addresses < high)])


def _stray_bytes(accesses: Accesses, row: int, whole: bool) -> np.ndarray:
    buffer, addresses = accesses.buffer_of(row), touched(accesses, row, 0, accesses.memory_bytes.item(row))
    return addresses[whole | (addresses < buffer.address) | (addresses >= buffer.address + buffer.nbytes)]
