"""What each step did to memory, found by replay: runs of bytes with their mark and, where there is room, values."""

import itertools
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vizkit.analysis.arrays import true_runs
from vizkit.isa import Bursts, Layout, Mark
from vizkit.trace import Replay
from vizkit.trace.columns import DTYPE_IDS, HIT_DTYPES
from vizkit.views.scene.choice import Choice
from vizkit.views.scene.memories import buffer_dtypes, computed_dtypes
from vizkit.views.scene.packing import Section, byte_planes
from vizkit.views.scene.size_limits import Budget
from vizkit.views.scene.steps import Steps

READ = 255  # in place of a mark: the step read these bytes of GM. It may come with the values that it found.
BEFORE_LAUNCH = -1


@dataclass(eq=False)
class Pool:
    """Values that are carried, or left out, together."""

    data: bytearray = field(default_factory=bytearray)
    whole: bool = True
    full: bool = False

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


def _first_valued(choice: Choice, budget: Budget) -> int | None:
    """The position at which the first block's values begin, if from its first step they would not last to the focus."""
    run, recording = choice.run, choice.run.recording
    if choice.focus is None:
        return None
    before = choice.positions[: choice.step(choice.focus) + 1]
    before = before[run.block[before] == run.block[choice.focus]][::-1]
    by_form = [sum(each.layout.nbytes for each in form.operands if each.writes) for form in recording.exact.forms]
    written = np.cumsum(np.array(by_form)[recording.exact.rows[run.event[before]]])
    if written[-1] <= budget.value_bytes // 4:
        return None
    return int(before[np.searchsorted(written, budget.value_bytes // 8)])


class Patches:
    """Replays the steps and keeps what they changed."""

    def __init__(self, choice: Choice, steps: Steps, budget: Budget, prelude: np.ndarray | None) -> None:
        """`prelude` is the other steps that these depend on. Without it, the patches say only where they write."""
        recording = choice.run.recording
        self._recording, self._replay, self._choice = recording, Replay(recording), choice
        self.replayed = prelude is not None
        self._largest_pool = 2 * budget.value_bytes
        self._tensors = list(recording.tensors.values())
        self.rows: list[Patch] = []
        self.inputs = {tensor.name: Pool() for tensor in self._tensors}
        self.local: dict[int, Pool] = defaultdict(Pool)
        self.results: dict[int, Pool] = defaultdict(Pool)
        self._first_valued, self._postponed = _first_valued(choice, budget), set[Pool]()
        self._load_inputs(budget)
        self._run(steps, np.arange(0) if prelude is None else prelude)
        self._spend(choice, budget)
        self.rows.sort(key=lambda patch: patch[:2])

    def section(self) -> Section:
        pool, bases = bytearray(), {}
        for each in (*self.inputs.values(), *self.local.values(), *self.results.values()):
            bases[each] = len(pool)
            pool += each.data + bytes(-len(each.data) % 4)
        data = [bases[patch.pool] + patch.offset if patch.pool and patch.has_values else -1 for patch in self.rows]
        memory, *columns = np.array([patch[:6] for patch in self.rows], np.int64).reshape(-1, 6).T
        first = np.searchsorted(memory, np.arange(len(self._choice.run.memories) + 1))
        named = dict(zip(Patch._fields[1:6], columns, strict=True))
        return named | {"first": first, "data": np.array(data, np.int64), "pool": pool}

    def _load_inputs(self, budget: Budget) -> None:
        for row, tensor in enumerate(self._tensors):
            pool = self.inputs[tensor.name]
            if tensor.contents is not None and tensor.spec.nbytes > budget.value_bytes // 2:
                pool.whole = False
            elif tensor.contents is not None and tensor.spec.nbytes:
                self._keep(row, BEFORE_LAUNCH, 0, tensor.spec.nbytes, tensor.spec.dtype.name, pool)

    def _run(self, steps: Steps, prelude: np.ndarray) -> None:
        recording, run, computed = self._recording, self._choice.run, computed_dtypes(self._recording)
        waiting, resumes = prelude[::-1].tolist(), set(self._choice.resumes.tolist())
        if self._first_valued is not None:
            resumes.add(self._first_valued)
            self._postponed = {pools[self._choice.blocks[0]] for pools in (self.local, self.results)}
        dtypes = buffer_dtypes(recording) if resumes else {}
        for index, (step, position) in enumerate(zip(steps.rows, self._choice.positions.tolist(), strict=True)):
            while waiting and waiting[-1] < position:
                earlier = waiting.pop()
                self._play(run.event.item(earlier), run.hit.item(earlier))
            block, form = recording.columns.block.item(step.event), recording.form(step.event)
            if position == self._first_valued:
                self._postponed.clear()
            if position in resumes:
                for memory in recording.core_kind(block).memories:
                    self._resume(index, block, memory.name, dtypes)
            if not form.moves_data:
                continue
            self._play(step.event, step.hit)
            if step.hit >= 0:
                hits = recording.hits
                row, address = hits.buffer.item(step.hit), hits.address.item(step.hit)
                element, writes = HIT_DTYPES[hits.dtype.item(step.hit)], hits.writes.item(step.hit)
                self._touch(index, block, row, address, Bursts(element.itemsize), element.name, writes)
                continue
            for operand, (row, address) in zip(form.operands, recording.places(step.event), strict=True):
                name = operand.dtype.name if row < len(self._tensors) else computed.get(row, operand.dtype.name)
                self._touch(index, block, row, address, operand.layout, name, operand.writes)

    def _play(self, event: int, hit: int) -> None:
        if self.replayed:
            self._replay.run_step(event, hit)

    def _resume(self, step: int, block: int, space: str, dtypes: dict[int, int]) -> None:
        """All that earlier steps left in one of its memories."""
        memory, recording = self._replay.local(block, space), self._recording
        own = [
            (buffer, row)
            for row, buffer in enumerate(recording.buffers)
            if buffer.block == block and buffer.space == space and row in dtypes
        ]
        # A kernel may reach past a slot, so its dtype holds as far as the next one that is used.
        rows = {min(max(each.address, 0), memory.size): row for each, row in own}
        if rows:
            rows.setdefault(0, rows[min(rows)])
        for start, end in itertools.pairwise([*sorted(rows), memory.size]):
            written = memory.marks[start:end] != Mark.FRESH
            if not self.replayed:
                written[: recording.buffers[rows[start]].nbytes] = True
            for low, high in (start + true_runs(written)).tolist():
                self._keep(rows[start], step, low, high, HIT_DTYPES[dtypes[rows[start]]].name, self.local[block])

    def _touch(self, step: int, block: int, row: int, address: int, layout: Layout, dtype: str, writes: bool) -> None:
        tensor = self._tensors[row] if row < len(self._tensors) else None
        if not layout.nbytes or not (writes or tensor):
            return
        size = self._replay.memory(row).size
        for low, high in layout.spans().tolist():
            start, end = max(0, address + low), min(size, address + high)
            if start >= end:
                continue
            if writes:
                self._keep(row, step, start, end, dtype, (self.results if tensor else self.local)[block])
            elif tensor and tensor.final is None:
                self.rows.append(Patch(row, step, start, end - start, READ))
                if not self.inputs[tensor.name].whole:  # carry just the part that is read
                    self._keep(row, BEFORE_LAUNCH, start, end, tensor.spec.dtype.name, self.local[block])
            elif tensor:
                read = Patch(row, step, start, end - start, READ)
                # The player may hold no value for these bytes, or one that a step which is left out has replaced.
                if self.replayed and not (self.inputs[tensor.name].whole and self._choice.everything):
                    data, marks = self._replay.memory(row).read(Bursts(end - start), start)
                    if marks is None:
                        read = self._with_values(read._replace(dtype=DTYPE_IDS[dtype]), data, self.local[block])
                self.rows.append(read)

    def _keep(self, row: int, step: int, start: int, end: int, dtype: str, pool: Pool) -> None:
        number = self._choice.run.memories.of_buffer.item(row)
        if not self.replayed and step != BEFORE_LAUNCH:
            pool.whole = False
            self.rows.append(Patch(number, step, start, end - start, Mark.DEFINED, DTYPE_IDS[dtype]))
            return
        data, marks = self._replay.memory(row).read(Bursts(end - start), start)
        runs = [(0, end - start, Mark.DEFINED)]
        if marks is not None:
            edges = [0, *(np.flatnonzero(marks[1:] != marks[:-1]) + 1).tolist(), end - start]
            runs = [(edges[at], edges[at + 1], marks.item(edges[at])) for at in range(len(edges) - 1)]
        for low, high, mark in runs:
            patch = Patch(number, step, start + low, high - low, mark, DTYPE_IDS[dtype])
            self.rows.append(self._with_values(patch, data[low:high], pool) if mark == Mark.DEFINED else patch)

    def _with_values(self, patch: Patch, data: np.ndarray, pool: Pool) -> Patch:
        pool.full |= len(pool.data) + data.size > self._largest_pool
        if pool.full or pool in self._postponed:
            pool.whole = False
            return patch
        pool.data += data.tobytes()
        return Patch(*patch[:6], pool, len(pool.data) - data.size)

    def _spend(self, choice: Choice, budget: Budget) -> None:
        """The first block's values, or their beginning; then the inputs, the results, and other blocks' memories."""
        left = budget.value_bytes
        for pool in [pools[block] for block in choice.blocks[:1] for pools in (self.local, self.results)]:
            weight, share = pool.weight(), left * 2 // 3
            pool.keep(len(pool.data) * share // weight)
            left -= min(weight, share)
        others = [pools[block] for pools in (self.results, self.local) for block in choice.blocks[1:]]
        for pool in [*self.inputs.values(), *others]:
            if (weight := pool.weight()) <= left:
                left -= weight
            else:
                pool.keep(0)
