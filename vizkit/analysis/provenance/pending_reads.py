"""Bytes that were read and whose writer is still sought, indexed so that a write meets only the reads near it."""

from bisect import bisect_left, insort
from collections import defaultdict
from typing import NamedTuple

import numpy as np

_Extent = tuple[int, int]


class Piece(NamedTuple):
    """Some bytes of one access. They `steer` if they only chose where data went, as an index does."""

    access: int
    addresses: np.ndarray
    steers: bool


class Wanted:
    """The pieces of one memory. `low` and `high` bound all that were ever added."""

    def __init__(self) -> None:
        self.low, self.high = 1 << 62, 0
        self._added = 0
        self._pieces: dict[_Extent, dict[int, Piece]] = {}  # and then by the order of adding
        self._extents: dict[int, list[_Extent]] = defaultdict(list)  # sorted, by a length that none of them reaches

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def pieces(self) -> list[Piece]:
        """In the order of adding."""
        return _in_order({number: piece for same in self._pieces.values() for number, piece in same.items()})

    def add(self, piece: Piece) -> None:
        low, high = self._file(self._added, piece._replace(addresses=np.sort(piece.addresses, kind="stable")))
        self.low, self.high, self._added = min(self.low, low), max(self.high, high), self._added + 1

    def take(self, bounds: np.ndarray) -> list[Piece]:
        """Remove and return the bytes within these ascending ranges, whose starts and ends alternate."""
        low, high = bounds.item(0), bounds.item(-1)
        near: dict[int, Piece] = {}
        for reach, extents in self._extents.items():
            first, last = bisect_left(extents, (low - reach,)), bisect_left(extents, (high,))
            for extent in extents[first:last]:
                if extent[1] > low:
                    near |= self._pieces.pop(extent)
            extents[first:last] = [extent for extent in extents[first:last] if extent[1] <= low]
        taken = {}
        for number, (access, addresses, steers) in near.items():
            first, last = addresses.searchsorted((low, high))
            between = addresses[first:last]
            made = bounds.searchsorted(between, side="right") % 2 == 1
            if made.any():
                taken[number] = Piece(access, between[made], steers)
                left = [part for part in (addresses[:first], between[~made], addresses[last:]) if part.size]
                addresses = np.concatenate(left) if len(left) > 1 else left[0] if left else between[:0]
            if addresses.size:
                self._file(number, Piece(access, addresses, steers))
        return _in_order(taken)

    def _file(self, number: int, piece: Piece) -> _Extent:
        extent = low, high = piece.addresses.item(0), piece.addresses.item(-1) + 1
        if extent not in self._pieces:
            self._pieces[extent] = {}
            insort(self._extents[1 << (high - low).bit_length()], extent)
        self._pieces[extent][number] = piece
        return extent


def _in_order(pieces: dict[int, Piece]) -> list[Piece]:
    return [pieces[number] for number in sorted(pieces)]
