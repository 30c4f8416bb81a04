"""Opening a built library's ELF and DWARF."""

import io
import os
from pathlib import Path
from typing import Any

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from vizkit.errors import InputError

NEEDS_ELF = (
    "vizkit reads a C++ kernel's parameters and structs from an ELF library, which only a compiler for Linux makes. "
    "On macOS, run vizkit in a Linux container or virtual machine; on Windows, use WSL. Python kernels run anywhere."
)


def open_elf(library: Path) -> Any:
    try:
        elf: Any = ELFFile(io.BytesIO(library.read_bytes()))
    except ELFError:
        raise InputError(f"The compiler's output is not ELF. {NEEDS_ELF}") from None
    if elf.get_section_by_name(".debug_info") is None:
        raise InputError(
            "The built library has no debug information, from which vizkit reads its parameters and structs. "
            "Take any option that strips it, such as -s, out of CXX."
        )
    return elf


def source_files(line_program: Any) -> dict[int, str]:
    """A compilation unit's files, by the numbers that its rows and declarations give them."""
    first = 0 if line_program["version"] >= 5 else 1
    folders = [b""] * first + list(line_program["include_directory"])
    return {
        number: os.fsdecode(os.path.join(folders[file.dir_index], file.name))
        for number, file in enumerate(line_program["file_entry"], first)
    }
