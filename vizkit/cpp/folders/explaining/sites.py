"""The places in a tiler's text that are probed, and the copy of a file that has the probes in it."""

import bisect
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from vizkit.cpp.folders.results import Place
from vizkit.cpp.source.tokens import Token

PROBE = " ::vizkit::probe::"
_COMMENT_OR_STRING = re.compile(r'("(?:\\.|[^"\\\n])*")|(?://[^\n]*|/\*.*?\*/|\s)+', re.DOTALL)


@dataclass(frozen=True)
class Site:
    number: int
    place: Place
    text: str


@dataclass(frozen=True)
class Test(Site):
    """A comparison, or with no `operator` any other part of a condition that is true or false."""

    operator: str
    name: str  # of the variable that it looks at, if it is a flag or compares one variable with a constant
    expected: bool | None = None  # of a check of the arguments, or for a null that is no optional tensor


@dataclass(frozen=True)
class Joined:
    operator: str  # &&, || or !
    parts: tuple["Joined | Test", ...]


@dataclass(frozen=True)
class Decision(Site):
    """The whole condition of an `if` or of `?:`, or a truth value that is assigned, passed or returned."""

    condition: Joined | Test
    has_else: bool
    target: str  # the variable that receives it, or "return"
    assigns: frozenset[str] = frozenset()  # the variables that its branches assign to


@dataclass(frozen=True)
class Switch(Site):
    labels: tuple[str, ...]
    name: str  # of its subject, if that is a variable


@dataclass(frozen=True)
class Given(Site):
    """A value that may end up in the key. Its text is the statement's, or empty for an arm of `?:`."""

    target: str
    is_constant: bool
    is_variable: bool  # so it only hands on what another line made


@dataclass(frozen=True)
class Store(Site):
    target: str  # the last name on the left side


AnySite = TypeVar("AnySite", bound=Site)


class ProbedFile:
    """Text is only ever inserted, and never a line break, so every line keeps its number."""

    def __init__(self, path: str, text: str, left_out: Collection[int]) -> None:
        self.path, self.original = path, text
        self.sites: dict[int, Site] = {}
        self._left_out = left_out
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._insertions: list[tuple[int, str]] = []
        self._last_number = zlib.crc32(path.encode(errors="surrogateescape")) << 20

    def new_number(self) -> int:
        self._last_number += 1
        return self._last_number

    def add(self, site: AnySite) -> AnySite:
        self.sites[site.number] = site
        return site

    def place(self, token: Token) -> Place:
        return Place(self.path, self._line(token.start))

    def text_of(self, tokens: Sequence[Token]) -> str:
        """On one line, without comments."""
        written = self.original[tokens[0].start : tokens[-1].end]
        return _COMMENT_OR_STRING.sub(lambda found: found[1] or " ", written)

    def can_probe(self, tokens: Sequence[Token]) -> bool:
        """Not where the compiler refused a probe, nor across a directive, which could hide half of one."""
        if not tokens:
            return False
        start, end = tokens[0].start, tokens[-1].end
        is_left_out = any(self._line(start) <= line <= self._line(end) for line in self._left_out)
        return not is_left_out and not re.search(r"\n\s*#", self.original[start:end])

    def insert(self, offset: int, text: str) -> None:
        self._insertions.append((offset, text))

    @contextmanager
    def wrapped(self, tokens: Sequence[Token], before: str, after: str) -> Iterator[None]:
        """What is inserted meanwhile goes inside."""
        self.insert(tokens[0].start, before)
        yield
        self.insert(tokens[-1].end, after)

    def probed_text(self) -> str:
        pieces, done = [], 0
        for offset, text in sorted(self._insertions, key=lambda insertion: insertion[0]):
            pieces += [self.original[done:offset], text]
            done = offset
        return "".join([*pieces, self.original[done:]])

    def _line(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)
