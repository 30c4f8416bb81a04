"""Loads and stores through raw pointers, as scalar accesses. device/vizkit/raw_pointers.h describes the method."""

from collections.abc import Callable, Iterator
from typing import Any

from vizkit.cpp.running import windows
from vizkit.errors import InputError
from vizkit.machine import dtypes
from vizkit.sim.core import Core
from vizkit.sim.pointers import Pointer

_INTEGERS = {each.itemsize: each for each in (dtypes.uint8, dtypes.int16, dtypes.int32, dtypes.int64)}
_NEAR_ZERO = 1 << 20  # more than any UB holds


class RawPointerError(Exception):
    """The kernel followed a raw pointer, in a build that has no hooks for it."""


def is_near_zero(address: int) -> bool:
    """As is a null pointer, and a pointer into UB where there is no window for it."""
    return min(address, (1 << 64) - address) < _NEAR_ZERO


def require_free_windows() -> None:
    if id(object()) in windows.WINDOWS:
        raise InputError(
            "vizkit does not model raw __gm__ and __ubuf__ pointers on a machine with addresses of under 47 bits. "
            "Use GetValue and SetValue."
        )


class RawPointers:
    """One block's. `in_gm` gives the tensor that a GM pointer points into, and `read` and `write` make one access."""

    def __init__(
        self,
        core: Core,
        in_gm: Callable[[int], tuple[Pointer, int]],
        read: Callable[[Pointer, int], int],
        write: Callable[[Pointer, int, Any], None],
    ) -> None:
        self._core, self._in_gm, self._read, self._write = core, in_gm, read, write
        self._taken: dict[int, Pointer] = {}  # the buffers that GetPhyAddr was called on, by row, the latest last

    def take_address(self, row: int, dtype_name: str) -> None:
        if row >= 0:
            buffer, dtype = self._core.recorder.buffers[row], dtypes.DTYPES.get(dtype_name, dtypes.uint8)
            self._taken.pop(row, None)
            end = buffer.address + buffer.nbytes
            self._taken[row] = Pointer.at(self._core.memory_of(row), row, buffer.address, end, dtype)

    def peek(self, pointer: int, size: int) -> int:
        """The bytes, with no trace of having read them."""
        whole, address = self._holder(pointer)
        return whole.memory.get(address, size)[0] % (1 << 8 * size)

    def load(self, pointer: int, size: int) -> int:
        elements = (
            self._read(tensor, index).to_bytes(tensor.dtype.itemsize, "little", signed=True)
            for tensor, index in self._elements(pointer, size)
        )
        return int.from_bytes(b"".join(elements), "little")

    def store(self, pointer: int, size: int, bits: int) -> None:
        data = bits.to_bytes(8, "little", signed=True)
        for tensor, index in self._elements(pointer, size):
            element, data = data[: tensor.dtype.itemsize], data[tensor.dtype.itemsize :]
            self._write(tensor, index, tensor.dtype.from_bits(int.from_bytes(element, "little", signed=True)))

    def _elements(self, pointer: int, size: int) -> Iterator[tuple[Pointer, int]]:
        """The pointer's type is not known. Whole elements of the tensor count as such, and the rest as integers."""
        whole, address = self._holder(pointer)
        dtype, offset = whole.dtype, address - whole.address
        fits = size % dtype.itemsize == 0 and offset % dtype.itemsize == 0
        if not fits or dtype.itemsize == 1 < size or dtype in dtypes.MOVED_ONLY:
            dtype = _INTEGERS[size]
        first, misaligned = divmod(offset, dtype.itemsize)
        tensor = Pointer.at(whole.memory, whole.row, whole.address + misaligned, whole.end, dtype)
        return ((tensor, first + at) for at in range(size // dtype.itemsize))

    def _holder(self, pointer: int) -> tuple[Pointer, int]:
        """The start of the tensor or buffer that a pointer was made from, and the address that it points at."""
        if not windows.is_in_ub(pointer):
            return self._in_gm(pointer)
        if not self._taken:
            raise InputError("A __ubuf__ pointer was followed that comes from no LocalTensor with a buffer.")
        address = windows.ub_address(pointer)

        def distance(buffer: Pointer) -> tuple[bool, int]:
            """A pointer that is in no buffer has most likely run past the end of the one below it."""
            return address < buffer.address, max(buffer.address - address, address + 1 - buffer.end, 0)

        return min(reversed(self._taken.values()), key=distance), address
