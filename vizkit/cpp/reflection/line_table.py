"""From a code address in a loaded library to its file and line, by the library's DWARF line table."""

import bisect
import functools
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from vizkit.cpp.reflection.elf import open_elf, source_files

Place = tuple[str, int]
# DWARF's opcodes, and those that follow _EXTENDED.
_EXTENDED, _COPY, _ADVANCE_PC, _ADVANCE_LINE, _SET_FILE, _CONST_ADD_PC, _FIXED_ADVANCE_PC = 0, 1, 2, 3, 4, 8, 9
_END_SEQUENCE, _SET_ADDRESS = 1, 2


class LineTable:
    """A library is loaded at `base`; a program that is linked with -no-pie needs none."""

    def __init__(self, library: Path, base: int = 0) -> None:
        self._library, self._base = library, base

    def place(self, address: int) -> Place | None:
        rows = read_rows(self._library)
        at = bisect.bisect_right(rows, address - self._base, key=lambda row: row[0])
        return rows[at - 1][1] if at else None


@functools.lru_cache(maxsize=8)  # a library's name is its content's hash
def read_rows(library: Path) -> list[tuple[int, Place | None]]:
    dwarf = open_elf(library).get_dwarf_info(relocate_dwarf_sections=False)
    rows = [row for unit in dwarf.iter_CUs() for row in _rows_of(dwarf.line_program_for_CU(unit))]
    # Where one function ends and the next begins, the beginning counts.
    return sorted(rows, key=lambda row: (row[0], row[1] is not None))


def _rows_of(program: Any) -> Iterator[tuple[int, Place | None]]:
    """Runs DWARF's line program. Every new build needs it, and pyelftools' own loop is too slow for that."""
    files, step = source_files(program), program["minimum_instruction_length"]
    first_special, line_base, line_range = program["opcode_base"], program["line_base"], program["line_range"]
    operand_counts = program["standard_opcode_lengths"]
    program.stream.seek(program.program_start_offset)
    code = iter(program.stream.read(program.program_end_offset - program.program_start_offset))
    address, file, line = 0, 1, 1
    for opcode in code:
        if opcode >= first_special:
            advance, lines = divmod(opcode - first_special, line_range)
            address, line = address + advance * step, line + line_base + lines
        if opcode >= first_special or opcode == _COPY:
            yield address, (files[file], line) if line else None
        elif opcode == _EXTENDED:
            extended, *operand = islice(code, _number(code))
            if extended == _SET_ADDRESS:
                address = int.from_bytes(operand, "little")
            elif extended == _END_SEQUENCE:
                yield address, None
                address, file, line = 0, 1, 1
        elif opcode == _ADVANCE_PC:
            address += _number(code) * step
        elif opcode == _CONST_ADD_PC:
            address += (255 - first_special) // line_range * step
        elif opcode == _FIXED_ADVANCE_PC:
            address += int.from_bytes(islice(code, 2), "little")
        elif opcode == _ADVANCE_LINE:
            line += _number(code, signed=True)
        elif opcode == _SET_FILE:
            file = _number(code)
        else:
            for _ in range(operand_counts[opcode - 1]):
                _number(code)


def _number(code: Iterator[int], signed: bool = False) -> int:
    """LEB128: seven bits a byte, the lowest first."""
    number = shift = 0
    for byte in code:
        number, shift = number | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            return number - (1 << shift) if signed and byte & 0x40 else number
    return number
