"""Which source lanes feed which result lanes: as a list of pairs, or as a rule where the pairs would be too many."""

from typing import NamedTuple

import numpy as np


class Feed(NamedTuple):
    """Lane `src[i]` of operand `operand` feeds lane `dst[i]` of operand `result`."""

    operand: int
    dst: np.ndarray
    src: np.ndarray
    steers: bool = False  # it chooses which data arrives (an offset, a mask), and is not that data
    result: int = 0

    @property
    def pair_count(self) -> int:
        return self.dst.size

    def sources(self, chosen: np.ndarray) -> np.ndarray:
        """The source lanes behind the chosen result lanes. `chosen` has a flag for each lane."""
        return self.src[chosen[self.dst]]

    def carry(self, values: np.ndarray, into: np.ndarray) -> None:
        """Raise each result lane of `into` to the highest of the `values` of the source lanes that feed it."""
        np.maximum.at(into, self.dst, values[self.src])

    def pairs(self, below: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The result lane and the source lane of each link; if asked, only where both are below a number."""
        if below is None:
            return self.dst, self.src
        kept = (self.dst < below) & (self.src < below)
        return self.dst[kept], self.src[kept]

    def last_readers(self) -> tuple[np.ndarray, np.ndarray]:
        """Pairs that include, for each source lane, the last result lane that it feeds."""
        return self.dst, self.src


class GroupFeed(NamedTuple):
    """Every source lane feeds every result lane of the same group. It answers as Feed does.

    A softmax groups both by row. A matrix product groups A and C by row, and B and C by column.
    """

    operand: int
    dst_groups: np.ndarray  # for each lane of the result, its group's number from 0
    src_groups: np.ndarray  # likewise for the source
    steers: bool = False
    result: int = 0

    @property
    def pair_count(self) -> int:
        return int(np.bincount(self.src_groups, minlength=self._group_count)[self.dst_groups].sum())

    @property
    def _group_count(self) -> int:
        return int(max(self.dst_groups.max(initial=-1), self.src_groups.max(initial=-1))) + 1

    def sources(self, chosen: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.isin(self.src_groups, self.dst_groups[chosen]))

    def carry(self, values: np.ndarray, into: np.ndarray) -> None:
        highest = np.zeros(self._group_count, into.dtype)
        np.maximum.at(highest, self.src_groups, values)
        np.maximum(into, highest[self.dst_groups], out=into)

    def pairs(self, below: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        dst_groups, src_groups = self.dst_groups[:below], self.src_groups[:below]
        sizes = np.bincount(src_groups, minlength=self._group_count)
        by_group, first_of_group = np.argsort(src_groups, kind="stable"), np.cumsum(sizes) - sizes
        links = sizes[dst_groups]
        dst = np.repeat(np.arange(dst_groups.size), links)
        within_group = np.arange(dst.size) - (np.cumsum(links) - links)[dst]
        return dst, by_group[first_of_group[dst_groups[dst]] + within_group]

    def last_readers(self) -> tuple[np.ndarray, np.ndarray]:
        last = np.full(self._group_count, -1)
        np.maximum.at(last, self.dst_groups, np.arange(self.dst_groups.size))
        src = np.flatnonzero(last[self.src_groups] >= 0)
        return last[self.src_groups[src]], src


class RunningFeed(NamedTuple):
    """Along each line, a source lane feeds the result lane at its own place and all later ones, as in a running sum."""

    operand: int
    dst_lines: np.ndarray  # a matrix of lane numbers, which rise along each row and down each column
    src_lines: np.ndarray  # of the same shape
    steers: bool = False
    result: int = 0

    @property
    def pair_count(self) -> int:
        return self.dst_lines.size * (self.dst_lines.shape[1] + 1) // 2

    def sources(self, chosen: np.ndarray) -> np.ndarray:
        return self.src_lines[np.logical_or.accumulate(chosen[self.dst_lines][:, ::-1], axis=1)[:, ::-1]]

    def carry(self, values: np.ndarray, into: np.ndarray) -> None:
        into[self.dst_lines] = np.maximum(into[self.dst_lines], np.maximum.accumulate(values[self.src_lines], axis=1))

    def pairs(self, below: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        length = self.dst_lines.shape[1] if below is None else np.count_nonzero(self.dst_lines[:1] < below)
        later, earlier = np.tril_indices(int(length))
        lines = slice(None) if below is None else (self.dst_lines[:, :1] < below).ravel()
        return Feed(
            self.operand, self.dst_lines[lines][:, later].ravel(), self.src_lines[lines][:, earlier].ravel()
        ).pairs(below)

    def last_readers(self) -> tuple[np.ndarray, np.ndarray]:
        return self.dst_lines[:, -1:].repeat(self.dst_lines.shape[1]), self.src_lines.ravel()


AnyFeed = Feed | GroupFeed | RunningFeed
