"""Which line of the user's kernel is running, and what the kernel calls its buffers."""

import dis
import functools
import linecache
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from vizkit.inputs.text_files import decode_text
from vizkit.trace import Source

_PACKAGE = Path(__file__).parent.parent
_API = tuple(f"{_PACKAGE / part}{os.sep}" for part in ("sim", "asc"))
_NOTEBOOK_CELL = re.compile(r"ipykernel_\d+|^<ipython-input")


def kernel_frame() -> FrameType:
    """The innermost frame that is not part of the kernel API."""
    frame = sys._getframe()
    while frame.f_code.co_filename.startswith(_API) and frame.f_back is not None:
        frame = frame.f_back
    return frame


class Sources:
    """Interns source lines, and keeps their files' text under names that reveal no folder of this machine."""

    def __init__(self) -> None:
        self.table: list[Source] = []
        self.callers: list[int] = []
        self.files: dict[str, str] = {}
        self.compiled: dict[Path, bytes] = {}  # what a C++ kernel was built from
        self._rows: dict[tuple[str, int, int], int] = {}
        self._names: dict[str, str] = {}
        self._file_names = Names()
        self._sites: dict[int, dict[int, int] | None] = {}  # by code object and instruction; None for the API's code
        self._codes: list[CodeType] = []  # held so that their ids stay theirs

    def here(self) -> int:
        """The row of the kernel's current line."""
        frame: Any = sys._getframe(1)
        try:
            while (sites := self._sites[id(frame.f_code)]) is None:
                frame = frame.f_back
            return sites[frame.f_lasti]  # much quicker than f_lineno
        except KeyError:
            code = frame.f_code
            if id(code) not in self._sites:
                self._codes.append(code)
                self._sites[id(code)] = None if code.co_filename.startswith(_API) and frame.f_back else {}
            if (sites := self._sites[id(code)]) is not None:
                sites[frame.f_lasti] = self.row(code.co_filename, frame.f_lineno)
            return self.here()

    def row(self, path: str, line: int, caller: int = -1) -> int:
        """A line that is reached through different callers has a row for each."""
        if (path, line, caller) not in self._rows:
            self._rows[path, line, caller] = len(self.table)
            self.callers.append(caller)
            self.table.append(Source(self._names.get(path) or self._adopt(path), line))
        return self._rows[path, line, caller]

    def _adopt(self, path: str) -> str:
        file = Path(path)
        name = "cell" if _NOTEBOOK_CELL.search(path) else file.name
        if _PACKAGE in file.parents:
            name = f"{file.parent.name}/{name}"
        self._names[path] = name = self._file_names.unique(name)
        if file in self.compiled:
            self.files[name] = decode_text(self.compiled[file], path)
        else:
            linecache.checkcache(path)
            self.files[name] = "".join(linecache.getlines(path))
        return name


class Names:
    """Hands out each name once, and then as name#2, name#3 and so on."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}  # each name given out, with the last number tried after it

    def unique(self, name: str) -> str:
        candidate = name
        while candidate in self._numbers:
            self._numbers[name] += 1
            candidate = f"{name}#{self._numbers[name]}"
        self._numbers[candidate] = 1
        return candidate


def variables(frame: FrameType) -> Iterator[tuple[str, object]]:
    """The kernel's variables from its entry down to this frame, each frame's followed by their items and attributes."""
    frames: list[FrameType] = []
    outer: FrameType | None = frame
    while outer is not None and not outer.f_code.co_filename.startswith(_API):
        frames.insert(0, outer)
        outer = outer.f_back
    for each in frames:
        passing = _loop_variables(each.f_code)
        level = [(name, value) for name, value in each.f_locals.items() if name not in passing]
        for _ in range(3):
            yield from level
            level = [part for name, value in level for part in _parts(name, value)]


@functools.lru_cache(maxsize=256)
def _loop_variables(code: CodeType) -> frozenset[str]:
    """These hold each buffer in turn, and so name none."""
    names, in_target = set(), False
    for step in dis.get_instructions(code):
        if in_target and step.opname.startswith("STORE_"):
            names.add(step.argval if isinstance(step.argval, str) else step.argval[0])
        in_target = step.opname == "FOR_ITER" or (in_target and step.opname.startswith(("STORE_", "UNPACK_")))
    return frozenset(names)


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
