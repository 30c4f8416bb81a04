"""Running a launch again with some writes to GM made as late as they can be, so that a block that polls has to wait."""

import io
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from typing import Any, NamedTuple

from vizkit.isa import Call, Form
from vizkit.sim.conditions import HeldWrite
from vizkit.sim.core import Core
from vizkit.sim.pointers import Pointer
from vizkit.sim.possible_flags import possible_flags
from vizkit.trace import Poll, Recording


class Holding(NamedTuple):
    places: frozenset[tuple[int, int]]  # the tensor and the address of each write that is held back
    newest_first: bool  # which is let through when several blocks stand at one


class Run(NamedTuple):
    recording: Recording
    meeting_ends: list[int]  # the number of events when each SyncAll ended


def run_until_polls_are_known(run: Callable[[Holding | None, tuple[Poll, ...]], Run]) -> Recording:
    """`run(holding, known)` runs the launch afresh. Nearly every launch has no possible flag, and so runs once.

    A rerun that meets no poll is dropped. There are two, since a block may stand at a held write of its own when its
    flag is raised. The second also spins less, as it knows the polls of the first.
    """
    recording, meeting_ends = run(None, ())
    if recording.stopped or not (flags := possible_flags(recording, meeting_ends)):
        return recording
    for newest_first in (True, False):
        try:
            with redirect_stdout(io.StringIO()):  # the kernel has printed once already
                rerun = run(Holding(flags, newest_first), recording.polls).recording
        except Exception:  # a read in a race got other values, and the kernel could not cope. The race is reported.
            break
        if rerun.polls or any(fault.kind == "poll-of-stale-line" for fault in rerun.faults):
            recording = rerun
        if rerun.stopped:
            break
    return recording


class LateWritingCore(Core):
    def __init__(self, holding: Holding, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._held, self._newest_first = holding
        self._run_of_held_store: int | None = None

    def issue(self, call: Call, places: Sequence[Pointer] = (), scalar: Any = None) -> Form:
        if places and (places[0].row, places[0].address) in self._held:
            self._hold(places[0].row, places[0].address)
        return super().issue(call, places, scalar)

    def set_value(self, tensor: Pointer, index: Any, value: Any) -> None:
        """The stores of one run reach GM together, when their line is cleaned, so only the first is held."""
        place = tensor.row, tensor.address + int(index) * tensor.dtype.itemsize
        held = place in self._held and self._run_of_held_store != self.last_event
        if held:
            self._hold(*place)
        super().set_value(tensor, index, value)
        if held:
            self._run_of_held_store = self.last_event

    def _hold(self, tensor: int, address: int) -> None:
        now = self.recorder.event_count
        self.wait(HeldWrite(tensor, address, priority=now if self._newest_first else -now))
