"""The reason for a stall, in words."""

from collections.abc import Callable

from vizkit.analysis.timeline.estimate import timeline
from vizkit.analysis.timeline.pipes import Stall
from vizkit.analysis.words import buffer_name, counted
from vizkit.trace import Buffer, Recording

_WORK = {"S": "scalar work", "MTE2": "load", "V": "vector work", "MTE3": "store"}


def stall_cause(recording: Recording, event: int, name_of: Callable[[Buffer], str] = buffer_name) -> str:
    """What completes "V waited 30 cycles ...", or nothing if the event did not stall."""
    estimate, form = timeline(recording), recording.form(event)
    reason, cause = estimate.reason.item(event), estimate.waited_for.item(event)
    if reason == Stall.NONE:
        return ""
    if reason == Stall.GM:
        return "for its turn at GM, whose bandwidth all cores share"
    if reason == Stall.SYNC_ALL:
        return f"at SyncAll for block {recording.columns.block[cause]}, the last to arrive"
    if reason == Stall.ISSUE:
        return "for the scalar unit to reach this instruction and issue it"
    other = recording.form(cause).pipe
    if reason == Stall.BARRIER:
        return f"at {form.name} for every pipe to drain; {other} was the last"
    if reason == Stall.AUTO_SYNC:
        return f"for {other} to finish its {_WORK[other]} on the same bytes (a wait that auto-sync inserts)"
    if form.kind != "queue":
        return f"for {other} to set flag {form.params['flag']} (id {form.params['event_id']})"
    slot = name_of(recording.buffers[recording.places(event)[0][0]])
    if form.name == "DeQue":
        return f"for {other} to fill {slot}"
    return f"for {other} to finish with {slot} and free it"


def explain_stall(recording: Recording, event: int) -> str:
    """For example "V waited 350 cycles for MTE2 to fill inQueue", or nothing if the event did not stall."""
    cause, cycles = stall_cause(recording, event), timeline(recording).stalled.item(event)
    return cause and f"{recording.form(event).pipe} waited {counted(cycles, 'cycle')} {cause}"
