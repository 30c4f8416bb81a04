"""Who owns which bytes of one core's memories."""

import math
from dataclasses import dataclass
from types import FrameType

from vizkit.sim.event_log import EventLog
from vizkit.sim.pointers import Pointer
from vizkit.sim.sources import Names, kernel_frame, variables
from vizkit.trace import Buffer


@dataclass
class Pool:
    """The bytes of a TBufPool."""

    most_slots: int
    start: int = 0
    size: int = 0
    used: int = 0
    slots: int = 0


class Allocator:
    def __init__(self, core: EventLog) -> None:
        self._core = core
        self.tops = {memory.name: 0 for memory in core.kind.memories}  # in each memory, where the next buffer goes
        self._slots = 0
        self._owners: list[tuple[range, object, FrameType]] = []
        self._placed: dict[tuple[str, int, int, str], int] = {}

    def reserve(
        self, owner: object, name: str, kind: str, position: str, slots: int, nbytes: int, pool: Pool | None = None
    ) -> range:
        """InitBuffer: slots go back to back in call order, whether or not they fit. Returns their rows."""
        core, first = self._core, len(self._core.recorder.buffers)
        core.recorder.form_row(call := ("InitBuffer", slots, nbytes))
        memory = core.kind.memory(core.kind.position(position).memory)
        size = math.ceil(int(nbytes) % (1 << 32) / memory.alignment) * memory.alignment
        count, top = max(int(slots) % 256, 1), pool.start + pool.used if pool else self.tops[memory.name]
        made = Buffer(
            memory.name,
            name,
            size,
            0,
            core.block,
            kind,
            position,
            0,
            count,
            core.recorder.event_count,
            core.locate("buffer"),
        )
        core.recorder.buffers += (made._replace(address=top + slot * size, slot=slot) for slot in range(count))
        self._owners.append((range(first, first + count), owner, kernel_frame()))
        core.signal(call, (first, top))
        if pool:
            self._take_from(pool, count * size)
            pool.slots += count
            if pool.slots > pool.most_slots:
                core.fault("pool-out-of-slots", number=pool.slots, limit=pool.most_slots)
            return self._owners[-1][0]
        self.tops[memory.name] += count * size
        self._slots += count
        if self._slots > core.kind.max_slots:
            core.fault("too-many-slots", slots=self._slots, limit=core.kind.max_slots)
        return self._owners[-1][0]

    def reserve_pool(self, pool: Pool, position: str, nbytes: int, shared: Pool | None, parent: Pool | None) -> None:
        """InitBufPool: the bytes of `shared`, else new bytes of `parent`, else new bytes of the memory."""
        core = self._core
        memory = core.kind.memory(core.kind.position(position).memory)
        size = math.ceil(int(nbytes) % (1 << 32) / memory.alignment) * memory.alignment
        start = shared.start if shared else parent.start + parent.used if parent else self.tops[memory.name]
        core.signal(("InitBufPool", start, nbytes))
        if shared:
            if size > shared.size:
                core.fault("pool-overflow", needed=size, free=shared.size, size=shared.size)
            size = shared.size
        elif parent:
            self._take_from(parent, size)
        else:
            self.tops[memory.name] += size
        pool.start, pool.size, pool.used = start, size, 0

    def _take_from(self, pool: Pool, nbytes: int) -> None:
        if pool.used + nbytes > pool.size:
            self._core.fault("pool-overflow", needed=nbytes, free=max(pool.size - pool.used, 0), size=pool.size)
        pool.used += nbytes

    def place(self, owner: object, name: str, position: str, address: int, nbytes: int, kind: str = "placed") -> int:
        """A buffer at an address of the kernel's choosing. Returns its row."""
        core, address, nbytes = self._core, int(address), int(nbytes)
        space = core.kind.position(position).memory
        key = space, address, nbytes, name
        if key not in self._placed:
            row = self._placed[key] = len(core.recorder.buffers)
            event, source = core.recorder.event_count, core.locate("buffer")
            core.recorder.buffers.append(
                Buffer(space, name, nbytes, address, core.block, kind, position, 0, 1, event, source)
            )
            self._owners.append((range(row, row + 1), owner, kernel_frame()))
        return self._placed[key]

    def reset(self) -> None:
        """Hand out each memory from address 0 again. Its bytes stay."""
        self.tops, self._slots = dict.fromkeys(self.tops, 0), 0

    def name_buffers(self) -> None:
        """Give each unnamed buffer the name of the variable that holds it. Only now has every assignment been made."""
        buffers = self._core.recorder.buffers
        by_object: dict[int, str] = {}
        by_row: dict[int, str] = {}
        for frame in dict.fromkeys(frame for rows, _, frame in self._owners if not buffers[rows[0]].name):
            for name, value in variables(frame):
                by_object.setdefault(id(value), name)
                if isinstance(value, Pointer) and isinstance(row := getattr(value, "row", None), int):
                    by_row.setdefault(row, name)
        names = Names()
        for rows, owner, _ in self._owners:
            made = buffers[rows[0]]
            name = made.name or by_object.get(id(owner)) or by_row.get(rows[0]) or f"{made.position}@{made.address}"
            name = names.unique(name)
            for row in rows:
                buffers[row] = buffers[row]._replace(name=name)
        self._owners.clear()
