"""Which line of the user's kernel is running, and what the kernel calls its buffers."""

import dis
import functools
import linecache
import os
import re
import sys
from collections.abc import Hashable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from vizkit.inputs.text_files import decode_text
from vizkit.trace import Source

_PACKAGE = Path(__file__).parent.parent
_API = tuple(f"{_PACKAGE / part}{os.sep}" for part in ("sim", "asc"))
_MOST_STEPS_UP = 3  # from experimental/<group>/<operator> to its repository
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
        self.folder: Path | None = None  # the operator's folder, if the kernel comes from one
        self._rows: dict[tuple[str, int, int], int] = {}
        self._names: dict[str, str] = {}
        self._file_names = Names()
        self._sites: dict[tuple[int, int], int] = {}  # rows, by the id of a kernel's code and an instruction in it
        self._codes: list[CodeType] = []  # held so that their ids stay theirs
        self._entries: dict[Hashable, tuple[CodeType, int]] = {}

    def here(self, what: Hashable) -> int:
        """The row of the kernel's current line, for recording `what`.

        Walking up the stack for every event makes tracing a tenth slower. So this first looks for the API function
        through which the kernel last reached `what`, as many frames up as it was then.
        """
        try:
            code, depth = self._entries[what]
            entry: Any = sys._getframe(depth)
            if entry.f_code is code:
                frame = entry.f_back
                return self._sites[id(frame.f_code), frame.f_lasti]  # much quicker than f_lineno
        except (KeyError, ValueError):  # something is new, or the stack is shorter this time
            pass
        entry, depth = sys._getframe(), 0
        while entry.f_back.f_code.co_filename.startswith(_API) and entry.f_back.f_back is not None:
            entry, depth = entry.f_back, depth + 1
        self._entries[what] = entry.f_code, depth
        return self._site(entry.f_back)

    def _site(self, frame: FrameType) -> int:
        site = id(frame.f_code), frame.f_lasti
        if site not in self._sites:
            self._codes.append(frame.f_code)
            self._sites[site] = self.row(frame.f_code.co_filename, frame.f_lineno)
        return self._sites[site]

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
        if self.folder is not None:
            name = _name_from(self.folder, file)
        self._names[path] = name = self._file_names.unique(name)
        if file in self.compiled:
            self.files[name] = decode_text(self.compiled[file], path)
        else:
            linecache.checkcache(path)
            self.files[name] = "".join(linecache.getlines(path))
        return name


def _name_from(folder: Path, file: Path) -> str:
    """Its path from an operator's folder, if it is that operator's or a neighbour's."""
    parts = Path(os.path.relpath(file, folder)).parts
    is_neighbours = (
        "op_kernel" in parts and parts.count("..") <= _MOST_STEPS_UP and len(folder.parts) > parts.count("..") + 1
    )
    return "/".join(parts) if ".." not in parts or is_neighbours else file.name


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
