"""The memory that a C++ program allocates on the device, and the mistakes that it can make with it."""

from dataclasses import dataclass, field

from vizkit.cpp.programs.build import DEVICE_START
from vizkit.inputs.limits import TENSOR_BYTES
from vizkit.launching.programs.buffers import Buffer
from vizkit.launching.programs.outcome import ProgramStopped
from vizkit.trace import Tensor

_GUARD_BYTES = 1 << 20  # between allocations, so that a pointer past one is not taken for the next


@dataclass(eq=False)
class Allocation:
    address: int
    buffer: Buffer
    place: str  # of its aclrtMalloc
    tensors: list[Tensor] = field(default_factory=list)  # what it was in each launch
    written_by: str | None = None  # the place of a launch that writes it, until the host has waited for that

    @property
    def size(self) -> int:
        return self.buffer.data.size

    def __str__(self) -> str:
        return self.tensors[-1].name if self.tensors else f"the memory from {self.place}"


class DeviceMemory:
    def __init__(self) -> None:
        self._live: dict[int, Allocation] = {}
        self._next = DEVICE_START + _GUARD_BYTES

    def allocate(self, size: int, place: str) -> int:
        total = size + sum(each.size for each in self._live.values())
        TENSOR_BYTES.admit(total, f"With the aclrtMalloc at {place}, the program's device memory takes")
        address, self._next = self._next, self._next + (size // _GUARD_BYTES + 2) * _GUARD_BYTES
        self._live[address] = Allocation(address, Buffer.fresh(size), place)
        return address

    def free(self, address: int, place: str) -> None:
        if self._live.pop(address, None) is None:
            raise ProgramStopped(f"aclrtFree at {place} is given memory that is already free, or not from aclrtMalloc.")

    def holding(self, address: int, subject: str) -> Allocation:
        """`subject` leads up to what the address is, as in "x is"."""
        for each in self._live.values():
            if each.address <= address <= each.address + each.size:
                return each
        if self.is_device_address(address):
            raise ProgramStopped(f"{subject} device memory that was freed, or lies outside its allocation.")
        raise ProgramStopped(f"{subject} host memory. Allocate it with aclrtMalloc, and copy it with aclrtMemcpy.")

    def span(self, address: int, size: int, call: str) -> Buffer:
        allocation = self.holding(address, f"{call} is given")
        start = address - allocation.address
        if start + size > allocation.size:
            raise ProgramStopped(
                f"{call} reaches {start + size - allocation.size:,} B past the end of {allocation}, "
                f"which has {allocation.size:,} B."
            )
        return allocation.buffer.part(start, size)

    def synchronize(self) -> None:
        for each in self._live.values():
            each.written_by = None

    def is_device_address(self, address: int) -> bool:
        return DEVICE_START <= address < self._next
