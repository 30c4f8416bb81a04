"""The small tables that a recording's columns point into."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from vizkit.hardware.samples import PAGE_BYTES, Contents
from vizkit.hardware.tensors import TensorSpec
from vizkit.isa import Mark, Memory


@dataclass(frozen=True)
class Tiling:
    """What the host tells a kernel: which variant runs, on how many blocks, with which numbers."""

    key: int
    block_dim: int
    fields: Mapping[str, Any]


class Source(NamedTuple):
    file: str  # a key of Recording.files
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Buffer(NamedTuple):
    """A GM tensor, or one slot of a named piece of one block's UB. A queue's slots are consecutive rows."""

    space: str
    name: str
    nbytes: int  # of this slot
    address: int = 0
    block: int = -1
    kind: str = "tensor"  # in UB: "queue", "buf" (a TBuf) or "placed" (at an address the kernel chose)
    position: str = "GM"
    slot: int = 0
    slots: int = 1
    event: int = -1  # the InitBuffer that reserved it; for a placed buffer, the next event of any block
    source: int = -1  # the line that made it

    @property
    def start(self) -> int:
        """The address of slot 0, from which Region.offset counts."""
        return self.address - self.slot * self.nbytes


class Expected(NamedTuple):
    """What an output should hold, in the layout that GM has."""

    values: np.ndarray
    rtol: float = 0.0
    atol: float = 0.0
    promised: np.ndarray | None = None  # which elements count; None means all


@dataclass(eq=False)
class Tensor:
    """A GM argument."""

    name: str
    spec: TensorSpec
    contents: Contents | None  # at launch; None if it was empty
    final: Memory | None = None  # after the launch; None if nothing wrote it
    swapped: tuple[int, int] | None = None  # axes that the host exchanged on the way to GM

    def values(self) -> np.ndarray:
        """Its elements after the launch, in GM's layout. Undefined ones read as NaN or all ones."""
        memory = self.final or Memory(self.spec.nbytes, self.contents)
        values = memory.whole().view(self.spec.dtype.numpy).reshape(self.spec.stored_shape)
        values.flags.writeable = False
        return values

    def initial(self, flat: int) -> int | float:
        """One element as it was at launch, without making the rest."""
        size = self.spec.dtype.itemsize
        return self.spec.dtype.from_bits(Memory(self.spec.nbytes, self.contents).get(flat * size, size)[0])

    def marks(self) -> np.ndarray:
        """The worst Mark of each element after the launch. FRESH means that nothing wrote it."""
        return self._marks

    @cached_property
    def _marks(self) -> np.ndarray:
        size = self.spec.dtype.itemsize
        worst = np.zeros(self.spec.nbytes // size, np.uint8)
        for start in range(0, worst.size if self.final else 0, PAGE_BYTES):
            assert self.final is not None
            marks = self.final.marks[start * size : (start + PAGE_BYTES) * size]
            low, high = marks.min(), marks.max()
            if low != high:
                by_byte = np.ascontiguousarray(marks.reshape(-1, size).T)
                low, high = by_byte.min(axis=0), by_byte.max(axis=0)
                if self.contents is None:  # half an element is no element
                    high[(low == Mark.FRESH) & (high == Mark.DEFINED)] = Mark.UNDEFINED
            if high.any():
                worst[start : start + PAGE_BYTES] = high
        worst.flags.writeable = False
        return worst.reshape(self.spec.stored_shape)

    def is_defined(self, marks: np.ndarray) -> np.ndarray:
        return marks == Mark.DEFINED if self.contents is None else marks <= Mark.DEFINED

    def defined(self) -> np.ndarray:
        return self.is_defined(self.marks())

    def for_caller(self, array: np.ndarray) -> np.ndarray:
        """An array in GM's layout, with the axes as the caller gave them."""
        return array if self.swapped is None else array.swapaxes(*self.swapped)


@dataclass(frozen=True)
class Fault:
    """Something wrong that only the running simulator can see. docs/trace-format.md lists the kinds."""

    kind: str
    event: int
    related: tuple[int, ...] = ()
    detail: Mapping[str, Any] = field(default_factory=dict)


# A reference can cost more than the trace, so it runs only when someone asks.
Expectations = Callable[[], Mapping[str, Expected]]
