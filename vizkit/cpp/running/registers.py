"""Python's end of device/vizkit/registers.h.

Registers are not simulated. A load only notes its place, and the store that follows is recorded as reading from there.
"""

from typing import NamedTuple

from vizkit import asc
from vizkit.errors import InputError
from vizkit.isa.layout import REPEAT, Bursts
from vizkit.machine.dtypes import DTYPES


class _Load(NamedTuple):
    source: asc.LocalTensor
    held: bytes


class Registers:
    def __init__(self) -> None:
        self._loads: list[_Load] = []

    def load(self, source: asc.LocalTensor) -> int:
        self._loads.append(_Load(source, _register_bytes(source)))
        return len(self._loads) - 1

    def store_packed(self, dst: asc.LocalTensor, load: int, lanes: int, lane_bytes: int, kept_bytes: int) -> None:
        if not 0 <= load < len(self._loads):
            raise InputError("StoreAlign stores a register that no LoadAlign has filled.")
        source, held = self._loads[load]
        if not _register_bytes(source).startswith(held[: lanes * lane_bytes]):
            raise InputError("vizkit does not model a register whose source in UB changes before its StoreAlign.")
        if lanes:
            asc.store_packed(_with_width(dst, kept_bytes), _with_width(source, lane_bytes), lanes)


def _register_bytes(source: asc.LocalTensor) -> bytes:
    data, _ = source.memory.read(Bursts(REPEAT), source.address)
    return data.tobytes()


def _with_width(tensor: asc.LocalTensor, itemsize: int) -> asc.LocalTensor:
    """The store's mode decides how wide a lane is, whatever the pointer's type."""
    return tensor if tensor.dtype.itemsize == itemsize else tensor.reinterpret_cast(DTYPES[f"uint{8 * itemsize}"])
