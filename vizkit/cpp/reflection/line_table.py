"""From a code address in a loaded library to its file and line, by the library's DWARF line table."""

import bisect
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vizkit.cpp.reflection.elf import open_elf, source_files

Place = tuple[str, int]


class LineTable:
    """A library's `symbol` is known to be loaded at `address`; a program that is linked with -no-pie needs none.

    The file is read when the first place is asked for.
    """

    def __init__(self, library: Path, symbol: str | None = None, address: int = 0) -> None:
        self._library, self._symbol, self._address = library, symbol, address

    def place(self, address: int) -> Place | None:
        at = bisect.bisect_right(self._rows, address, key=lambda row: row[0])
        return self._rows[at - 1][1] if at else None

    @functools.cached_property
    def _rows(self) -> list[tuple[int, Place | None]]:
        elf = open_elf(self._library)
        base = self._address
        if self._symbol:
            base -= elf.get_section_by_name(".dynsym").get_symbol_by_name(self._symbol)[0]["st_value"]
        dwarf = elf.get_dwarf_info()
        rows = [row for unit in dwarf.iter_CUs() for row in _rows_of(dwarf.line_program_for_CU(unit))]
        # Where one function ends and the next begins, the beginning counts.
        rows.sort(key=lambda row: (row[0], row[1] is not None))
        return [(base + address, place) for address, place in rows]


def _rows_of(program: Any) -> Iterator[tuple[int, Place | None]]:
    files = source_files(program)
    for entry in program.get_entries():
        if state := entry.state:
            known = state.line and not state.end_sequence
            yield state.address, (files[state.file], state.line) if known else None
