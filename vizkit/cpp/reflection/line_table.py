"""From a code address in a loaded library to its file and line, by the library's DWARF line table."""

import bisect
import functools
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Place = tuple[str, int]


class LineTable:
    """`symbol` is known to be loaded at `address`. The file is read when the first place is asked for."""

    def __init__(self, library: Path, symbol: str, address: int) -> None:
        self._library, self._symbol, self._address = library, symbol, address

    def place(self, address: int) -> Place | None:
        at = bisect.bisect_right(self._rows, address, key=lambda row: row[0])
        return self._rows[at - 1][1] if at else None

    @functools.cached_property
    def _rows(self) -> list[tuple[int, Place | None]]:
        from elftools.common.exceptions import ELFError
        from elftools.elf.elffile import ELFFile

        with self._library.open("rb") as file:
            try:
                elf: Any = ELFFile(file)
            except ELFError:  # macOS has another format
                return []
            base = self._address - elf.get_section_by_name(".dynsym").get_symbol_by_name(self._symbol)[0]["st_value"]
            dwarf = elf.get_dwarf_info()
            rows = [row for unit in dwarf.iter_CUs() for row in _rows_of(dwarf.line_program_for_CU(unit))]
        # Where one function ends and the next begins, the beginning counts.
        rows.sort(key=lambda row: (row[0], row[1] is not None))
        return [(base + address, place) for address, place in rows]


def _rows_of(program: Any) -> Iterator[tuple[int, Place | None]]:
    folders, names = list(program["include_directory"]), list(program["file_entry"])
    first = 0 if program["version"] >= 5 else 1
    folders = [b""] * first + folders
    files = [os.fsdecode(os.path.join(folders[each.dir_index], each.name)) for each in names]
    for entry in program.get_entries():
        if state := entry.state:
            known = state.line and not state.end_sequence
            yield state.address, (files[state.file - first], state.line) if known else None
