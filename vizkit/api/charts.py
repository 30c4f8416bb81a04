"""`trace.charts`. Each method returns a plotly Figure; plotly is imported on first use."""

from typing import Any

from vizkit.trace import Recording


class Charts:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    def elements(self, tensor: str | None = None, access: str | None = None) -> Any:
        """Which block touched each element, and how often. `access` is "reads" or "writes"; an output's are writes."""
        from vizkit.views.charts.elements import elements

        return elements(self._recording, tensor, access)

    def ub(self, block: int | None = None) -> Any:
        """One block's buffers by address, and the part of each that is touched."""
        from vizkit.views.charts.memory import memory_map

        block = self._block(block)
        return memory_map(self._recording, block, self._recording.core_kind(block).memories[0].name)

    def traffic(self) -> Any:
        """Bytes moved against bytes needed, for each tensor."""
        from vizkit.views.charts.memory import moved_against_needed

        return moved_against_needed(self._recording)

    def pipes(self, block: int | None = None) -> Any:
        """One block's pipes over estimated time."""
        from vizkit.views.charts.time import gantt

        return gantt(self._recording, self._block(block))

    def load(self) -> Any:
        """Each block's estimated busy cycles by pipe, and the idle cores."""
        from vizkit.views.charts.time import load

        return load(self._recording)

    def _block(self, block: int | None) -> int:
        return self._recording.blocks[0] if block is None else self._recording.traced_block(block)

    def __repr__(self) -> str:
        return "<Charts: .elements(tensor), .ub(block), .traffic(), .pipes(block), .load()>"
