"""When each step runs, by the estimated timeline, and what it waited for."""

import numpy as np

from vizkit.analysis.timeline import timeline
from vizkit.analysis.timeline.stalls import stall_cause
from vizkit.trace import Buffer, Recording
from vizkit.views.scene.budget import Choice
from vizkit.views.scene.instructions import Instructions
from vizkit.views.scene.packing import Section
from vizkit.views.scene.steps import Steps

_LOW_BITS = 30  # a scene's integers have 32 bits, and a long launch has more cycles than that


def _slot_name(buffer: Buffer) -> str:
    return f"{buffer.name}#{buffer.slot}" if buffer.slots > 1 else buffer.name


def section(recording: Recording, choice: Choice, steps: Steps, instructions: Instructions) -> Section:
    estimate, events, hits = timeline(recording), steps.column("event"), steps.column("hit")
    values, is_hit = recording.columns.value[events], hits >= 0

    shares = np.ones(len(recording), np.int64)
    shares[recording.scalar_runs] = np.diff(recording.first_hit)
    cycles = (estimate.end - estimate.start)[events] // shares[events]
    rank = np.where(is_hit, hits - values, 0)
    start = estimate.start[events] + rank * cycles
    stalled = np.where(rank == 0, estimate.stalled[events], 0)

    waits = recording.per_event([bool(form.sync and form.sync.action == "wait") for form in recording.forms], bool)
    awaited = np.where(waits[events] & (values > 0), events - values, -1)
    awaited = np.where((awaited < 0) & (stalled > 0), estimate.waited_for[events], awaited)
    step = np.searchsorted(events, awaited, side="right") - 1
    in_lanes = (awaited >= 0) & (recording.columns.block[awaited] == recording.columns.block[events])

    causes, cause = {"": 0}, np.zeros(events.size, np.int64)
    for at in np.flatnonzero(stalled).tolist():
        cause[at] = causes.setdefault(stall_cause(recording, events.item(at), _slot_name), len(causes))
    return {
        "startLow": start & (1 << _LOW_BITS) - 1,
        "startHigh": start >> _LOW_BITS,
        "cycles": cycles,
        "stalled": stalled,
        "back": np.where(in_lanes, np.arange(events.size) - step, 0),
        "cause": cause,
        "causes": list(causes),
        "total": estimate.cycles,
        "microseconds": estimate.microseconds,
        "cores": estimate.cores,
        "label": estimate.label,
        "notes": estimate.notes,
    }
