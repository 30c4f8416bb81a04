"""Numbering events and scalar accesses in one sequence, since one scalar run can hold a flag and its data."""

import numpy as np

from vizkit.analysis.memory.accesses import Accesses


class Steps:
    """A step is an event, or one access of a scalar run. Steps rise in execution order, with gaps."""

    def __init__(self, accesses: Accesses) -> None:
        self._accesses, recording = accesses, accesses.recording
        events = np.arange(len(recording))
        self.of_event = events + recording.first_hit[recording.scalar_runs.searchsorted(events)]  # its first step
        self._end = recording.steps

    def of_accesses(self, rows: np.ndarray) -> np.ndarray:
        event, hit = self._accesses.event[rows], self._accesses.hit[rows]
        return np.where(hit < 0, self.of_event[event], event.astype(np.int64) + hit)

    def events(self, steps: np.ndarray) -> np.ndarray:
        return self.of_event.searchsorted(steps, side="right") - 1

    def blocks(self, steps: np.ndarray) -> np.ndarray:
        return self._accesses.recording.columns.block[self.events(steps)].astype(np.int64)

    def block_by_block(self, steps: np.ndarray) -> np.ndarray:
        """Keys that sort the steps by block, and within a block in program order."""
        return self.blocks(steps) * self._end + steps
