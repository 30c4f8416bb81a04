"""A number for every memory of a launch. Two addresses can be compared only if their memories' numbers are equal."""

import numpy as np

from vizkit.machine.description import GM
from vizkit.trace import Recording


class Memories:
    """The GM tensors come first, by their rows. Each block's own memories follow, in the order of its core kind."""

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        sizes = [tensor.spec.nbytes for tensor in recording.tensors.values()]
        self._first_of_block = [len(sizes)]
        sizes_by_kind = {kind.name: [memory.size for memory in kind.memories] for kind in recording.core_kinds}
        for core in recording.cores:
            sizes += sizes_by_kind[core.kind]
            self._first_of_block.append(len(sizes))
        self.sizes = np.array(sizes, np.int64)
        self.of_buffer = np.array(
            [
                row if buffer.space == GM else self.local(buffer.block, buffer.space)
                for row, buffer in enumerate(recording.buffers)
            ],
            np.int64,
        )

    def __len__(self) -> int:
        return self.sizes.size

    def of_block(self, block: int) -> range:
        return range(self._first_of_block[block], self._first_of_block[block + 1])

    def local(self, block: int, space: str) -> int:
        """The block's memory of this name."""
        names = [memory.name for memory in self._recording.core_kind(block).memories]
        return self._first_of_block[block] + names.index(space)

    def holding(self, space: str, buffer: str, block: int) -> int:
        """The memory of a buffer as a finding names it."""
        return self._recording.tensor_row(buffer) if space == GM else self.local(block, space)
