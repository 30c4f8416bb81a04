"""A folder's kernel, preprocessed for one chip and set of dtypes. It is kept until one of its files is edited."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from vizkit.cpp.building.kernel_files import KernelFiles
from vizkit.cpp.folders.definitions import Description
from vizkit.cpp.folders.kernel_source import KernelSource
from vizkit.cpp.program import Program
from vizkit.cpp.source.host_structs import HostStructs


class _Recipe(NamedTuple):
    path: Path
    entry: str
    include_dirs: tuple[Path, ...]
    defines: tuple[tuple[str, str], ...]
    family: str
    operator_type: str
    host_structs: str
    has_template_keys: bool


class _Kept:
    def __init__(self, recipe: _Recipe) -> None:
        self._recipe = recipe
        self._program: Program | None = None

    def fresh(self) -> Program:
        if self._program is None or self._program.files.edited():
            recipe, self._program = self._recipe, None
            files = KernelFiles(recipe.path, recipe.include_dirs)
            host = HostStructs(recipe.host_structs, recipe.operator_type)
            self._program = Program(
                files, recipe.entry, dict(recipe.defines), recipe.family, host, recipe.has_template_keys
            )
        return self._program


_kept = functools.lru_cache(maxsize=16)(_Kept)


def program_for(
    source: KernelSource, macros: Mapping[str, str], family: str, description: Description, operator_type: str
) -> Program:
    """`macros` are the tensors'. The build files' and the user's own come after them."""
    defines = tuple({**macros, **source.defines}.items())
    host = operator_type, _as_macros(description), bool(description.key_declarations)
    return _kept(_Recipe(source.path, source.entry, source.include_dirs, defines, family, *host)).fresh()


def _as_macros(description: Description) -> str:
    """The structs that the running host describes. The vendor's build also makes the kernel's copies from those."""
    lines = []
    for name, fields in description.tiling_structs.items():
        lines.append(f"BEGIN_TILING_DATA_DEF({name})")
        for c_type, field, count, is_struct in fields:
            if is_struct:
                lines.append(f"TILING_DATA_FIELD_DEF_STRUCT({c_type.rpartition('::')[2]}, {field});")
            elif count is None:
                lines.append(f"TILING_DATA_FIELD_DEF({c_type}, {field});")
            else:
                lines.append(f"TILING_DATA_FIELD_DEF_ARR({c_type}, {count}, {field});")
        lines.append("END_TILING_DATA_DEF;")
    lines += [f"REGISTER_TILING_DATA_CLASS({key}, {name})" for key, name in description.tiling_classes.items()]
    return "\n".join(lines)
