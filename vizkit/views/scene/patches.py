"""What each step did to memory, found by replay: runs of bytes with their mark and, where there is room, values."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vizkit.hardware.dtypes import DTYPES
from vizkit.isa import Bursts, Layout, Mark, Memory
from vizkit.trace import Recording, Replay
from vizkit.trace.columns import HIT_DTYPES
from vizkit.trace.replay import reads_what_it_writes
from vizkit.views.scene.budget import Budget, Choice
from vizkit.views.scene.instructions import FARTHEST
from vizkit.views.scene.memories import DTYPE_IDS, computed_dtypes, memory_id
from vizkit.views.scene.packing import Section, byte_planes
from vizkit.views.scene.steps import Steps

READ = 255  # in place of a mark: the step read these bytes of GM
BEFORE_LAUNCH = -1


@dataclass(eq=False)
class Pool:
    """Values that are carried, or left out, together."""

    data: bytearray = field(default_factory=bytearray)
    whole: bool = True

    def weight(self) -> int:
        return len(zlib.compress(byte_planes(self.data), 1))

    def keep(self, nbytes: int) -> None:
        self.whole &= nbytes >= len(self.data)
        del self.data[nbytes:]


class Patch(NamedTuple):
    memory: int
    step: int
    start: int
    length: int
    mark: int
    dtype: int = 0
    pool: Pool | None = None
    offset: int = 0  # of its values in the pool

    @property
    def has_values(self) -> bool:
        return self.pool is not None and self.offset + self.length <= len(self.pool.data)


class Patches:
    """Replays the steps and keeps what they changed."""

    def __init__(self, recording: Recording, choice: Choice, steps: Steps, budget: Budget) -> None:
        self._recording, self._replay = recording, Replay(recording)
        self._largest_pool = 2 * budget.value_bytes
        self._tensors = list(recording.tensors.values())
        self.rows: list[Patch] = []
        self.inputs = {tensor.name: Pool() for tensor in self._tensors}
        self.ub: dict[int, Pool] = defaultdict(Pool)
        self.results: dict[int, Pool] = defaultdict(Pool)
        self._load_inputs(budget)
        self._run(steps)
        self._spend(choice, budget)
        self.rows.sort(key=lambda patch: patch[:2])

    def last_with_values(self, block: int) -> int:
        """The last step of a block whose UB values are carried."""
        return max((patch.step for patch in self.rows if patch.pool is self.ub[block] and patch.has_values), default=0)

    def section(self) -> Section:
        pool, bases = bytearray(), {}
        for each in (*self.inputs.values(), *self.ub.values(), *self.results.values()):
            bases[each] = len(pool)
            pool += each.data + bytes(-len(each.data) % 4)
        data = [bases[patch.pool] + patch.offset if patch.pool and patch.has_values else -1 for patch in self.rows]
        memory, *columns = np.array([patch[:6] for patch in self.rows], np.int64).reshape(-1, 6).T
        first = np.searchsorted(memory, np.arange(len(self._tensors) + self._recording.block_dim + 1))
        named = dict(zip(Patch._fields[1:6], columns, strict=True))
        return named | {"first": first, "data": np.array(data, np.int64), "pool": pool}

    def _load_inputs(self, budget: Budget) -> None:
        for row, tensor in enumerate(self._tensors):
            pool = self.inputs[tensor.name]
            if tensor.contents is not None and tensor.spec.nbytes > budget.value_bytes // 2:
                pool.whole = False
            elif tensor.contents is not None and tensor.spec.nbytes:
                self._keep(row, BEFORE_LAUNCH, 0, tensor.spec.nbytes, tensor.spec.dtype.name, pool)

    def _run(self, steps: Steps) -> None:
        recording, replay = self._recording, self._replay
        dependent, following = reads_what_it_writes(recording), 0
        computed = computed_dtypes(recording)
        for index, step in enumerate(steps.rows):
            if dependent:  # a block that is left out may have written what this one reads
                for skipped in range(following, step.event):
                    replay.run(skipped)
            following = step.event + 1
            block = recording.columns.block.item(step.event)
            if step.hit >= 0:
                replay.run_hit(step.hit)
                row, address, dtype, mark = (column.item(step.hit) for column in recording.hits[:4])
                name = HIT_DTYPES[dtype]
                self._touch(index, block, row, address, Bursts(DTYPES[name].itemsize), name, writes=not mark)
                continue
            if recording.form(step.event).kind in ("queue", "sync"):
                continue
            replay.run(step.event)
            for operand, (row, address) in zip(
                recording.form(step.event).operands, recording.places(step.event), strict=True
            ):
                name = operand.dtype.name if row < len(self._tensors) else computed.get(row, operand.dtype.name)
                self._touch(index, block, row, address, operand.layout, name, operand.writes)

    def _touch(self, step: int, block: int, row: int, address: int, layout: Layout, dtype: str, writes: bool) -> None:
        tensor = self._tensors[row] if row < len(self._tensors) else None
        if not layout.nbytes or not (writes or tensor):
            return
        size = min(self._replay.memory(row).size, FARTHEST)
        for low, high in layout.spans().tolist():
            start, end = max(0, address + low), min(size, address + high)
            if start >= end:
                continue
            if writes:
                self._keep(row, step, start, end, dtype, (self.results if tensor else self.ub)[block])
            elif tensor:
                self.rows.append(Patch(row, step, start, end - start, READ))
                if not self.inputs[tensor.name].whole and tensor.final is None:  # carry just the part that is read
                    self._keep(row, BEFORE_LAUNCH, start, end, tensor.spec.dtype.name, self.ub[block])

    def _keep(self, row: int, step: int, start: int, end: int, dtype: str, pool: Pool) -> None:
        memory: Memory = self._replay.memory(row)
        data, marks = memory.read(Bursts(end - start), start)
        runs = [(0, end - start, Mark.DEFINED)]
        if marks is not None:
            edges = [0, *(np.flatnonzero(marks[1:] != marks[:-1]) + 1).tolist(), end - start]
            runs = [(edges[at], edges[at + 1], marks.item(edges[at])) for at in range(len(edges) - 1)]
        for low, high, mark in runs:
            patch = Patch(memory_id(self._recording, row), step, start + low, high - low, mark, DTYPE_IDS[dtype])
            if mark == Mark.DEFINED:
                pool.whole &= len(pool.data) + high - low <= self._largest_pool
                if pool.whole:
                    patch = Patch(*patch[:6], pool, len(pool.data))
                    pool.data += data[low:high].tobytes()
            self.rows.append(patch)

    def _spend(self, choice: Choice, budget: Budget) -> None:
        """The first block's values, or their beginning; then the inputs, the results, and the other blocks' UB."""
        left = budget.value_bytes
        for pool in [pools[block] for block in choice.blocks[:1] for pools in (self.ub, self.results)]:
            weight, share = pool.weight(), left * 2 // 3
            pool.keep(len(pool.data) * share // weight)
            left -= min(weight, share)
        others = [pools[block] for pools in (self.results, self.ub) for block in choice.blocks[1:]]
        for pool in [*self.inputs.values(), *others]:
            if (weight := pool.weight()) <= left:
                left -= weight
            else:
                pool.keep(0)
