"""One block running on one core. Both kernel languages end up here."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from vizkit.isa import Call, Form, Memory
from vizkit.machine.chips import Chip
from vizkit.machine.description import GM
from vizkit.sim.allocator import Allocator
from vizkit.sim.flags import Flags
from vizkit.sim.guard import CHUNK, Guard
from vizkit.sim.modes import Modes
from vizkit.sim.pointers import GlobalAddress, Pointer
from vizkit.sim.recorder import Recorder
from vizkit.sim.running import BlockStopped
from vizkit.sim.scalars import origin_of, traced
from vizkit.trace import Fault
from vizkit.trace.columns import DTYPE_IDS


class Meeting(NamedTuple):
    """A SyncAll at which a block waits. It ends when the first `blocks` blocks wait at equal ones."""

    blocks: int
    flags: tuple[int, ...] = ()  # the software form's: their tensor, their address, and the count that they must reach


class Core:
    def __init__(
        self,
        recorder: Recorder,
        chip: Chip,
        block: int,
        block_dim: int,
        meet: Callable[[Meeting], None],
        tick: Callable[[], None],
    ) -> None:
        self.recorder, self.chip, self.block, self.block_dim = recorder, chip, block, block_dim
        self.meet = meet  # returns once every block of the meeting has called it
        self._tick = tick  # called now and then
        self.locate: Callable[[int], int] = recorder.sources.here
        self.kind = recorder.machine.core_kind(recorder.machine.kernel_types[0].core(block).kind)
        self.memories = {memory.name: Memory(memory.size) for memory in self.kind.memories}
        self.allocator = Allocator(self)
        self.flags = Flags(self)
        self.modes = Modes()
        self.after_issue: Callable[[Form], None] | None = None  # checks the next instruction once it is recorded
        self.workspace: GlobalAddress | None = None
        self.sync_counts: dict[tuple[int, int], int] = {}  # software SyncAlls passed, by the place of their flags
        self.pipe: Any = None  # the kernel's TPipe
        self.tile, self.group, self.tiles_named = -1, -1, 0
        self.labels: dict[str, Any] = {}
        self.label_row = 0
        self.last_event = -1
        self.stopped = False
        self._guard, self._until_look = Guard(), CHUNK

    def memory_of(self, buffer_row: int) -> Memory:
        """The memory that holds one of this core's buffers."""
        return self.memories[self.recorder.buffers[buffer_row].space]

    def issue(self, call: Call, places: Sequence[Pointer] = (), scalar: Any = None) -> Form:
        """Run one instruction and record it."""
        recorder = self.recorder
        row = recorder.form_rows.get(call)
        if row is None:
            row = recorder.form_row(call)
        form, operands, value = recorder.forms[row], recorder.operands.pending, 0
        if form.scalar is not None:
            value = form.scalar.to_bits(scalar)
            if origin := origin_of(scalar):
                recorder.links.pending += recorder.event_count, -1, origin
        for position, place in enumerate(places):
            operands += place.row, place.address
            if (
                place.address + form.operands[position].layout.high > place.end
                and recorder.buffers[place.row].space != GM
            ):
                recorder.overhangs.pending += recorder.event_count, position, -1, place.end
            if place.origin:
                recorder.links.pending += recorder.event_count, position, place.origin
        if mark := form.run(places, value):
            recorder.taints.pending += recorder.event_count, mark
        self._log(row, value, self.locate(3))
        if self.after_issue is not None:
            check, self.after_issue = self.after_issue, None
            check(form)
        return form

    def signal(
        self, call: Call, slot: tuple[int, int] | tuple[()] = (), awaited: int | None = None, depth: int = 1
    ) -> int:
        """Record a flag, queue or mode call, with the set event that it waits for. Returns the event's index.

        At least `depth` calls lead from the kernel to the caller. Saying so saves a search for the kernel's line.
        """
        recorder = self.recorder
        row = recorder.form_rows.get(call)
        if row is None:
            row = recorder.form_row(call)
        recorder.operands.pending += slot
        self._log(row, 0 if awaited is None else recorder.event_count - awaited, self.locate(depth + 2))
        return self.last_event

    def get_value(self, tensor: Pointer, index: Any) -> Any:
        address, origin = tensor.element(index)
        bits, mark = tensor.memory.get(address, tensor.dtype.itemsize)
        self._hit(tensor, address, mark, bits, 0, origin)
        return traced(tensor.dtype.from_bits(bits), self.recorder.hit_count)

    def set_value(self, tensor: Pointer, index: Any, value: Any) -> None:
        address, origin = tensor.element(index)
        bits = tensor.dtype.to_bits(value)
        tensor.memory.set(address, tensor.dtype.itemsize, bits)
        self._hit(tensor, address, 0, bits, origin_of(value), origin)

    def fault(self, kind: str, related: Sequence[int] = (), event: int | None = None, **detail: Any) -> None:
        """Note what is wrong with the last event, and carry on."""
        self.recorder.faults.append(Fault(kind, self.last_event if event is None else event, tuple(related), detail))

    def hang(self, kind: str, related: Sequence[int] = (), **detail: Any) -> NoReturn:
        """The block can go no further than the last event."""
        self.fault(kind, related, **detail)
        self.stopped = True
        raise BlockStopped

    def resume(self) -> None:
        """Later events belong to this block's current tile and tile instruction."""
        self.recorder.enter(self.block, self.tile, self.label_row, self.group)

    def finish(self) -> None:
        """Note the state that the block leaves behind for the next kernel."""
        self.allocator.name_buffers()
        if self.stopped:
            return
        self.flags.report_leaks()
        if self.modes.atomic is not None:
            self.fault("atomic-left-on", event=self.modes.atomic_event)
        if self.modes.counter:
            self.fault("counter-mode-left-on", event=self.modes.counter_event)

    def _log(self, form_row: int, value: int, source: int) -> None:
        recorder = self.recorder
        recorder.events.pending += form_row, source, value
        self.last_event = recorder.event_count
        recorder.event_count += 1
        self._until_look -= 1
        if self._until_look <= 0:
            self._look()

    def _hit(self, tensor: Pointer, address: int, mark: int, bits: int, value_origin: int, origin: int) -> None:
        recorder = self.recorder
        dtype, source = DTYPE_IDS[tensor.dtype.name], self.locate(4)
        recorder.hits.pending += tensor.row, address, dtype, mark, bits, source, value_origin, origin
        if address + tensor.dtype.itemsize > tensor.end and recorder.buffers[tensor.row].space != GM:
            event = recorder.event_count - (recorder.open_run == recorder.event_count)  # the run that it joins
            recorder.overhangs.pending += event, -1, recorder.hit_count, tensor.end
        recorder.hit_count += 1
        if recorder.open_run != recorder.event_count:
            recorder.open_run = recorder.event_count + 1
            self._log(recorder.form_row(("GetValue",)), recorder.hit_count - 1, source)
            return
        self._until_look -= 1
        if self._until_look <= 0:
            self._look()

    def _look(self) -> None:
        self._until_look = CHUNK
        verdict = self._guard.verdict(self.recorder)
        self.recorder.flush()
        self._tick()
        if verdict is not None:
            self.hang("runaway", reason=verdict[0], steps=verdict[1])
