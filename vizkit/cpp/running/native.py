"""A built kernel once it is loaded, and the structs of device/vizkit/runner.h."""

import ctypes
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vizkit.cpp.reflection.line_table import LineTable
from vizkit.cpp.source.unit import is_users
from vizkit.errors import InputError

SPIN_SECONDS = 3  # of the kernel's own CPU time, with no call of the API
STOPPED = -1
_WORDS = ctypes.POINTER(ctypes.c_int64)
CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, _WORDS, ctypes.c_int, ctypes.c_void_p, ctypes.c_int, _WORDS)
_FREE = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


class Argument(ctypes.Structure):
    _fields_ = (("whole", ctypes.c_int64), ("real", ctypes.c_double))


class Log(ctypes.Structure):
    _fields_ = (("words", ctypes.c_void_p), ("count", ctypes.c_uint64), ("capacity", ctypes.c_uint64))

    def free(self) -> None:
        _FREE(("free", ctypes.pythonapi))(self.words)


class Outcome(ctypes.Structure):
    _fields_ = (
        ("log", Log),
        ("faulting_address", ctypes.c_uint64),
        ("frames", ctypes.c_uint64 * 32),
        ("depth", ctypes.c_uint64),
        ("calls", ctypes.c_uint64),
        ("file", ctypes.c_char_p),
        ("line", ctypes.c_int64),
    )


class Library:
    def __init__(self, path: Path) -> None:
        try:
            self.functions = ctypes.PyDLL(str(path))
        except OSError as error:
            raise InputError(
                f"The built kernel does not load ({str(error).removeprefix(f'{path}: ')}). Only one file is compiled: "
                "if it declares a function that another defines, write a file that #includes both."
            ) from None
        entry = ctypes.cast(self.functions.vizkit_run, ctypes.c_void_p).value or 0
        self._lines = LineTable(path, "vizkit_run", entry)

    def run(self, arguments: Sequence[Argument], callback: Any, block: int, block_dim: int, outcome: Outcome) -> int:
        """Run one block, and return how it ended. With no callback, it replays the outcome's log."""
        packed = (Argument * len(arguments))(*arguments)
        return self.functions.vizkit_run(packed, callback, block, block_dim, SPIN_SECONDS, ctypes.byref(outcome))

    def watch(self) -> None:
        """Send crashes to this library's handler."""
        self.functions.vizkit_watch()

    def calling_line(self, return_address: int) -> tuple[str, int] | None:
        return self._lines.place(return_address - 1)

    def users_line(self, outcome: Outcome) -> tuple[str, int] | None:
        """The innermost line of the user's own code among the outcome's frames."""
        places = map(self._lines.place, outcome.frames[: outcome.depth])
        return next((place for place in places if place and is_users(place[0]) and Path(place[0]).is_file()), None)
