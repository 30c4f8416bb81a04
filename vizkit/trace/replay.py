"""Memory at any moment, by running the recorded instructions again."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from vizkit.isa import Memory
from vizkit.machine.description import GM
from vizkit.trace.columns import HIT_DTYPES
from vizkit.trace.stored_recording import StoredRecording

_HIT_BYTES = [dtype.itemsize for dtype in HIT_DTYPES]


class At(NamedTuple):
    memory: Memory
    address: int


class Replay:
    """Fresh memories, and the means to run events on them. Run each block's events in order.

    A caller that runs all its events in order can name the blocks whose memories to `keep`. The others' go as they end.
    """

    def __init__(self, recording: StoredRecording, keep: Collection[int] | None = None) -> None:
        self.recording = recording
        self.gm = {name: Memory(tensor.spec.nbytes, tensor.contents) for name, tensor in recording.tensors.items()}
        self._local: dict[int, dict[str, Memory]] = {}
        self._keep = None if recording.interleaved else keep

    def local(self, block: int, space: str) -> Memory:
        """The memory of this name on the block's core."""
        if block not in self._local:
            if self._keep is not None:  # the blocks before this one have ended
                self._local = {kept: memories for kept, memories in self._local.items() if kept in self._keep}
            self._local[block] = {each.name: Memory(each.size) for each in self.recording.core_kind(block).memories}
        return self._local[block][space]

    def memory(self, buffer_row: int) -> Memory:
        buffer = self.recording.buffers[buffer_row]
        return self.gm[buffer.name] if buffer.space == GM else self.local(buffer.block, buffer.space)

    def places(self, event: int) -> list[At]:
        """Where each of the event's operands starts."""
        return [At(self.memory(row), address) for row, address in self.recording.places(event)]

    def run(self, event: int) -> int:
        """Returns what Form.run does."""
        form = self.recording.form(event)
        if form.kind == "scalar":
            for row in self.recording.hit_rows(event):
                self.run_hit(row)
        elif form.moves_data:
            with np.errstate(all="ignore"):
                return form.run(self.places(event), self.recording.columns.scalar.item(event))
        return 0

    def run_step(self, event: int, hit: int) -> None:
        """One row of the hits, or for -1 the whole event."""
        if hit >= 0:
            self.run_hit(hit)
        else:
            self.run(event)

    def run_hit(self, row: int) -> None:
        """One access of a scalar run, for those who step through it."""
        hits = self.recording.hits
        if hits.writes.item(row):
            memory = self.memory(hits.buffer.item(row))
            memory.set(hits.address.item(row), _HIT_BYTES[hits.dtype.item(row)], hits.bits.item(row))


def replay_to(recording: StoredRecording, last: int, block: int | None = None) -> Replay:
    """Memory after event `last`. Given a block, only its own memories are promised, which is often much quicker."""
    blocks = None if block is None else [block]
    replay = Replay(recording, blocks)
    for event in np.flatnonzero(needed_events(recording, blocks)[: last + 1]).tolist():
        replay.run(event)
    return replay


def needed_events(recording: StoredRecording, blocks: ArrayLike | None = None) -> np.ndarray:
    """A flag for each event: whether it must be replayed for these blocks, by default all, to see the right bytes."""
    needed = recording.per_event([form.moves_data for form in recording.forms], bool)
    if blocks is not None and not _reads_what_it_writes(recording):
        needed &= np.isin(recording.columns.block, blocks)
    return needed


def _reads_what_it_writes(recording: StoredRecording) -> bool:
    """Whether the launch reads a GM tensor that it also writes, so that one block may depend on another."""
    written = [row for row, tensor in enumerate(recording.tensors.values()) if tensor.final is not None]
    loads = np.flatnonzero(recording.per_event([form.kind == "copy_in" for form in recording.forms], bool))
    loaded = recording.operands.buffer[recording.first_operand[loads] + 1]
    return bool(np.isin(loaded, written).any() or np.isin(recording.hits.buffer[~recording.hits.writes], written).any())
