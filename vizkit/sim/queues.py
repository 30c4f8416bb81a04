"""A queue's slots and their states. Each call is bookkeeping plus at most one flag operation."""

from collections import deque
from dataclasses import dataclass

from vizkit.isa import Memory
from vizkit.machine.description import reverse_flag
from vizkit.sim.core import Core
from vizkit.sim.pointers import Pointer


@dataclass(slots=True)
class Slot:
    memory: Memory
    row: int
    address: int
    end: int
    state: str = "FREE"
    last_call: int = -1
    raised: tuple[str, int, int] | None = None  # the flag that the slot's next owner waits for


def slot_at(core: Core, buffer_row: int) -> Slot:
    buffer = core.recorder.buffers[buffer_row]
    return Slot(core.memory_of(buffer_row), buffer_row, buffer.address, buffer.address + buffer.nbytes)


class Queue:
    """First in, first out. Each flag takes an event id when it is set, and gives it back when it is waited for."""

    def __init__(self, core: Core, rows: range, depth: int, flag: str) -> None:
        self._core, self._depth, self._flag = core, depth, flag
        self._free_flag = reverse_flag(flag)
        self.slots = [slot_at(core, row) for row in rows]
        self.queued: deque[Slot] = deque()
        self._by_row = {slot.row: slot for slot in self.slots}
        self._next = 0

    def alloc(self) -> Slot:
        for _ in self.slots:  # round-robin, from the slot after the last one handed out
            slot, self._next = self.slots[self._next], (self._next + 1) % len(self.slots)
            if slot.state == "FREE":
                return self._acquire("AllocTensor", slot, "OCCUPIED")
        self._core.signal(("AllocTensor",), (slot.row, slot.address))
        self._core.hang("no-free-slot", [each.last_call for each in self.slots])

    def deque(self, flag: str | None = None) -> Slot:
        if not self.queued:
            self._core.signal(("DeQue",), (self.slots[0].row, self.slots[0].address))
            self._core.hang("queue-empty", [each.last_call for each in self.slots if each.state != "FREE"])
        slot, awaited = self.queued.popleft(), flag or self._flag
        raised = slot.raised
        self._acquire("DeQue", slot, "DEQUE")
        if raised is not None and raised[0] != awaited:
            self._core.fault("other-flag-awaited", [raised[2]], awaited=awaited)
        return slot

    def enque(self, tensor: Pointer, flag: str | None = None) -> None:
        if slot := self._held("EnQue", tensor, ("OCCUPIED", "DEQUE")):
            self._release("EnQue", slot, flag or self._flag, "ENQUE")
            if 0 < self._depth <= len(self.queued):  # depth 0 is the in-place form, which has no limit
                self._core.fault("depth-exceeded", [each.last_call for each in self.queued], depth=self._depth)
            self.queued.append(slot)

    def free(self, tensor: Pointer) -> None:
        if slot := self._held("FreeTensor", tensor, ("OCCUPIED", "DEQUE", "ENQUE")):
            enqueued = slot.last_call if slot.state == "ENQUE" else None
            self._release("FreeTensor", slot, self._free_flag, "FREE")
            if enqueued is not None:
                self._core.fault("freed-while-queued", [enqueued])
                self.queued.remove(slot)

    def await_freed(self, name: str) -> None:
        """Wait for every freed slot now, so that its id can serve another queue."""
        for slot in self.slots:
            if slot.state == "FREE" and slot.raised is not None:
                self._acquire(name, slot, "FREE")

    def _held(self, name: str, tensor: Pointer, states: tuple[str, ...]) -> Slot | None:
        slot = self._by_row.get(tensor.row)
        if slot is not None and slot.state in states:
            return slot
        blamed = slot or self.slots[0]
        self._core.signal((name,), (blamed.row, blamed.address))
        if slot is None:
            self._core.fault("foreign-tensor", buffer=tensor.row)
        else:
            self._core.fault("wrong-slot-state", [slot.last_call] if slot.last_call >= 0 else [], state=slot.state)
        return None

    def _acquire(self, name: str, slot: Slot, state: str) -> Slot:
        if slot.raised is None:
            self._core.signal((name,), (slot.row, slot.address))
        else:
            flag, event_id, set_event = slot.raised
            self._core.signal((name, flag, event_id), (slot.row, slot.address), set_event)
            self._return_id(flag, event_id)
        slot.state, slot.last_call, slot.raised = state, self._core.last_event, None
        return slot

    def _release(self, name: str, slot: Slot, flag: str, state: str) -> None:
        event_id = self._take_id(name, slot, flag)
        event = self._core.signal((name, flag, event_id), (slot.row, slot.address))
        self._core.flags.raised_by_queue(flag, event_id)
        slot.state, slot.last_call, slot.raised = state, event, (flag, event_id, event)

    def _take_id(self, name: str, slot: Slot, flag: str) -> int:
        return self._core.flags.free_id_for_queue(name, flag, (slot.row, slot.address))

    def _return_id(self, flag: str, event_id: int) -> None:
        self._core.flags.release(flag, event_id)


class InPlaceQueue(Queue):
    """A queue of depth 0. It has no order, and each slot keeps an event id in both directions from InitBuffer on."""

    def __init__(self, core: Core, rows: range, flag: str) -> None:
        super().__init__(core, rows, 0, flag)
        self._ids: dict[tuple[int, str], int] = {}
        for slot in self.slots:
            for direction in (flag, self._free_flag):
                self._ids[slot.row, direction] = super()._take_id("InitSlot", slot, direction)
            self._release("InitSlot", slot, self._free_flag, "FREE")
            core.flags.hold_for_queue(flag, self._ids[slot.row, flag])

    def deque_in_place(self, tensor: Pointer) -> None:
        if slot := self._held("DeQue", tensor, ("FREE", "OCCUPIED", "ENQUE", "DEQUE")):
            if slot.state != "ENQUE":
                self._core.signal(("DeQue",), (slot.row, slot.address))
                self._core.hang("not-queued", [slot.last_call])
            self.queued.remove(slot)
            self._acquire("DeQue", slot, "DEQUE")

    def _take_id(self, name: str, slot: Slot, flag: str) -> int:
        return self._ids[slot.row, flag]

    def _return_id(self, flag: str, event_id: int) -> None:
        """The slot keeps it."""
