"""Which line of the user's kernel is running, and what the kernel calls its buffers."""

import linecache
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType

from vizkit.trace import Source

_PACKAGE = Path(__file__).parent.parent
_API = tuple(f"{_PACKAGE / part}{os.sep}" for part in ("sim", "asc"))
_NOTEBOOK_CELL = re.compile(r"ipykernel_\d+|^<ipython-input")


def kernel_frame() -> FrameType:
    """The innermost frame that is not part of the kernel API."""
    frame = sys._getframe(2)
    while frame.f_code.co_filename.startswith(_API) and frame.f_back is not None:
        frame = frame.f_back
    return frame


class Sources:
    """Interns source lines, and keeps their files' text under names that reveal no folder of this machine."""

    def __init__(self) -> None:
        self.table: list[Source] = []
        self.files: dict[str, str] = {}
        self._rows: dict[tuple[str, int], int] = {}
        self._names: dict[str, str] = {}
        self._sites: dict[tuple[int, int], int] = {}
        self._codes: list[CodeType] = []  # held so that their ids stay theirs

    def here(self) -> int:
        """The row of the kernel's current line."""
        frame = kernel_frame()
        site = id(frame.f_code), frame.f_lasti  # much quicker than f_lineno
        row = self._sites.get(site)
        if row is None:
            self._codes.append(frame.f_code)
            row = self._sites[site] = self.row(frame.f_code.co_filename, frame.f_lineno)
        return row

    def row(self, path: str, line: int) -> int:
        if (path, line) not in self._rows:
            self._rows[path, line] = len(self.table)
            self.table.append(Source(self._names.get(path) or self._adopt(path), line))
        return self._rows[path, line]

    def _adopt(self, path: str) -> str:
        file = Path(path)
        name = "cell" if _NOTEBOOK_CELL.search(path) else file.name
        if _PACKAGE in file.parents:
            name = f"{file.parent.name}/{name}"
        self._names[path] = name = unique(name, set(self.files))
        linecache.checkcache(path)
        self.files[name] = "".join(linecache.getlines(path))
        return name


def unique(name: str, taken: set[str]) -> str:
    candidates = (name if number == 1 else f"{name}#{number}" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate not in taken)


def variables(frame: FrameType) -> Iterator[tuple[str, object]]:
    """The kernel's variables from its entry down to this frame, then their items and attributes."""
    frames: list[FrameType] = []
    outer: FrameType | None = frame
    while outer is not None and not outer.f_code.co_filename.startswith(_API):
        frames.insert(0, outer)
        outer = outer.f_back
    level = [(name, value) for each in frames for name, value in each.f_locals.items()]
    for _ in range(3):
        yield from level
        level = [part for name, value in level for part in _parts(name, value)]


def _parts(name: str, value: object) -> list[tuple[str, object]]:
    if isinstance(value, list | tuple) and len(value) <= 64:
        return list(zip(getattr(value, "_fields", [f"{name}[{at}]" for at in range(len(value))]), value, strict=True))
    if isinstance(value, dict) and len(value) <= 64:
        return [(str(key), item) for key, item in value.items()]
    if (
        callable(value)
        or isinstance(value, type(sys))
        or type(value).__module__.startswith(("vizkit.sim", "vizkit.asc"))
    ):
        return []
    return list(getattr(value, "__dict__", {}).items())
