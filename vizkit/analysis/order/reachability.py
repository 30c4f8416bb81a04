"""Whether one node of a growing directed graph leads to another."""

from bisect import bisect_right
from collections.abc import Iterable


class Reachability:
    """Vector clocks with an entry for each *chain*, a run of nodes of which each leads to the next.

    An entry for each core would make a flag that passes through n blocks cost n * n. As a chain it costs n. A chain
    stores only the changes to its clock, so one block that collects n flags costs n too.
    """

    def __init__(self) -> None:
        self._chain_of: list[int] = []  # by node
        self._last_of: list[int] = []  # by chain
        # By chain, and then by other chain: from which of our nodes on, which of theirs is the last that leads here.
        self._changes: list[dict[int, tuple[list[int], list[int]]]] = []

    def leads(self, first: int, second: int) -> bool:
        """A node leads to itself."""
        return first <= self._last_known(second, self._chain_of[first])

    def join(self, first: int, second: int) -> int:
        """A node to which both lead: one of the two, if that will do."""
        earlier, later = sorted((first, second))
        return later if self.leads(earlier, later) else self.add((earlier, later))

    def add(self, sources: Iterable[int]) -> int:
        """A new node, to which these lead."""
        node, sources = len(self._chain_of), set(sources)
        ends = [source for source in sources if self._last_of[self._chain_of[source]] == source]
        extended = max(ends, key=lambda end: len(self._changes[self._chain_of[end]]), default=None)
        clock: dict[int, int] = {}
        for source in sources - {extended}:
            for other in (self._chain_of[source], *self._changes[self._chain_of[source]]):
                clock[other] = max(clock.get(other, -1), self._last_known(source, other))
        if extended is None:
            extended = next((known for other, known in clock.items() if self._last_of[other] == known), None)
        if extended is None:
            chain = len(self._last_of)
            self._last_of.append(node)
            self._changes.append({})
        else:
            chain = self._chain_of[extended]
            self._last_of[chain] = node
        self._chain_of.append(chain)
        for other, known in clock.items():
            if known > self._last_known(node, other):
                ours, theirs = self._changes[chain].setdefault(other, ([], []))
                ours.append(node)
                theirs.append(known)
        return node

    def _last_known(self, node: int, chain: int) -> int:
        """The last node of the chain that leads to this node, or -1."""
        if self._chain_of[node] == chain:
            return node
        ours, theirs = self._changes[self._chain_of[node]].get(chain, ((), ()))
        changes = bisect_right(ours, node)
        return theirs[changes - 1] if changes else -1
