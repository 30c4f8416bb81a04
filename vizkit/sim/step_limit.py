"""Holds a launch to the limit on steps, and tells how far it has got."""

from vizkit.inputs.limits import EVENTS, FEWER_BLOCKS
from vizkit.sim.recorder import Recorder
from vizkit.trace.progress import Report


class Budget:
    """A block that passes the limit by itself is a runaway, which is the guard's to stop."""

    def __init__(self, recorder: Recorder, title: str, blocks: int, report: Report) -> None:
        self._recorder, self._title, self._blocks, self._report = recorder, title, blocks, report
        self._done = self._before = 0
        self._shortest = self._limit = EVENTS.value
        self.spent = False  # by a runaway, so no other block is started

    @property
    def _steps(self) -> int:
        return self._recorder.event_count + self._recorder.hit_count

    def tick(self) -> None:
        self._report(self._done, self._steps)

    def after_turn(self, finished: bool, stopped: bool) -> None:
        """A block has ended, or waits for others."""
        steps = self._steps
        turn, self._before = steps - self._before, steps
        self._done += finished
        self.tick()
        self.spent |= stopped and steps > self._limit
        if self._done == self._blocks or self.spent:
            return
        EVENTS.admit(steps, f"{self._title} is not finished, and has taken", FEWER_BLOCKS)
        if finished:
            self._shortest = min(self._shortest, turn)
            projected = steps + self._shortest * (self._blocks - self._done)
            if self._done >= 2 and projected > 2 * self._limit:  # with a margin, since later blocks may be idle
                subject = f"Going by its first {self._done} blocks, {self._title} would take about"
                EVENTS.admit(projected, subject, FEWER_BLOCKS)
