"""Running a vector instruction: read the lanes, compute, write, and carry the undefined marks along."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from vizkit.isa.form import Feed, Form, Operand, Place
from vizkit.isa.layout import Bursts, Listed
from vizkit.isa.memory import Mark

_BYTE = np.dtype(np.uint8)  # view() takes a dtype more quickly than a type


@dataclass(eq=False, kw_only=True)
class VectorForm(Form):
    """Writes operand 0. `compute` takes the lanes of each operand that is read, then the scalar if there is one.

    `wiring` gives the feeds. Without it, lane i of every source feeds lane i of the result.
    """

    kind: str = "vector"
    pipe: str = "V"
    compute: Callable[..., np.ndarray]
    wiring: Callable[[], list[Feed]] | None = None
    repeats: int = 1  # 256-byte steps of the vector unit
    repeat_lanes: int = 0  # lanes in one repeat, for lane-by-lane instructions

    def __post_init__(self) -> None:
        self._sources = [(index, operand) for index, operand in enumerate(self.operands) if operand.reads]
        # For each source, the leads of the result's address over its own between which the two overlap.
        written = self.operands[0].layout
        self._overlaps = [
            (index, source.layout.low - written.high, source.layout.high - written.low)
            for index, source in self._sources
            if self.repeats > 1 and self.repeat_lanes
        ]

    def run(self, places: Sequence[Place], scalar: int) -> int:
        result = self.operands[0]
        if not result.layout.nbytes:
            return 0
        if self._overlaps and self._needs_passes([place.address for place in places]):
            return max(part.run(places, scalar) for part in self._repeat_by_repeat)
        values, undefined = [], {}
        for index, operand in self._sources:
            place = places[index]
            data, marks = place.memory.read(operand.layout, place.address)
            values.append(data.view(operand.dtype.numpy))
            if marks is not None:
                undefined[index] = _lane_marks(marks, operand.dtype.itemsize)
        if self.scalar is not None:
            values.append(self.scalar.lane(scalar))
        computed = self.compute(*values)
        if computed.size == 1:
            lane, computed = computed, np.empty(result.lanes, computed.dtype)
            computed[:] = lane  # several times quicker than repeat()
        marks = self.result_marks(undefined).repeat(result.dtype.itemsize) if undefined else None
        places[0].memory.write(result.layout, places[0].address, computed.view(_BYTE), marks)
        return self.reached_address(undefined) if undefined else 0

    def result_marks(self, undefined: dict[int, np.ndarray]) -> np.ndarray:
        """The mark of each result lane, given the lane marks of the operands that hold undefined bytes."""
        if self.wiring is None:
            return np.maximum.reduce(list(undefined.values()))
        marks = np.full(self.operands[0].lanes, Mark.DEFINED, np.uint8)
        for feed in self.wiring():
            if feed.operand in undefined:
                np.maximum.at(marks, feed.dst, undefined[feed.operand][feed.src])
        return marks

    def reached_address(self, undefined: dict[int, np.ndarray]) -> int:
        """The worst mark among lanes that the instruction uses as addresses."""
        return 0

    def feeds(self) -> list[Feed]:
        if self.wiring is not None:
            return self.wiring()
        lanes = np.arange(self.operands[0].lanes)
        return [Feed(index, lanes, lanes) for index, _ in self._sources]

    def passes(self, addresses: Sequence[int]) -> Sequence[Form]:
        return self._repeat_by_repeat if self._needs_passes(addresses) else (self,)

    def _needs_passes(self, addresses: Sequence[int]) -> bool:
        """Whether one repeat might write what a later one reads."""
        for index, low, high in self._overlaps:
            lead = addresses[0] - addresses[index]
            if low < lead < high and not _trails(self.operands[0], self.operands[index], lead):
                return True
        return False

    @cached_property
    def _repeat_by_repeat(self) -> list["VectorForm"]:
        offsets = [operand.offsets() for operand in self.operands]
        return [
            replace(
                self,
                repeats=1,
                operands=tuple(
                    operand._replace(layout=Listed(starts[first : first + self.repeat_lanes], operand.dtype.itemsize))
                    for operand, starts in zip(self.operands, offsets, strict=True)
                ),
            )
            for first in range(0, self.operands[0].lanes, self.repeat_lanes)
        ]


def _trails(result: Operand, source: Operand, lead: int) -> bool:
    """Whether the writes, `lead` bytes on from the reads, never get ahead of them."""
    written, read = result.layout, source.layout
    if not (isinstance(written, Bursts) and isinstance(read, Bursts)) or lead + written.low > read.low:
        return False
    if written.contiguous and read.contiguous:
        return written.nbytes <= read.nbytes
    return (
        written.count == read.count and written.length <= read.length and written.length <= written.pitch <= read.pitch
    )


def _lane_marks(marks: np.ndarray, itemsize: int) -> np.ndarray:
    worst = marks[::itemsize]
    for byte in range(1, itemsize):
        worst = np.maximum(worst, marks[byte::itemsize])
    return worst
