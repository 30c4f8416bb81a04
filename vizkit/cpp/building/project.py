"""What the vendor's build reads beside a kernel, in a project of <group>/<operator>/op_kernel and op_host folders."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from vizkit.cpp.scanning import code_only
from vizkit.inputs.text_files import read_text

_INSTALLED = re.compile(r"(?:\.\./)+(\w+)/(.+)")
_REGISTERED = re.compile(r"\bREGISTER_TILING_DATA_CLASS\s*\(\s*(\w+?)(?:_(\d+))?\s*,\s*(\w+)")
_DEPTH = 3  # from an operator's folder up to the project's, as in experimental/<group>/<operator>


def _groups(kernel: Path) -> Sequence[Path]:
    return kernel.parents[2:][:_DEPTH] if kernel.parent.name == "op_kernel" else ()


def installed_header(kernel: Path, name: str) -> Path | None:
    """The build puts every op_kernel folder side by side under its operator's name, and kernels include from there."""
    if not (parts := _INSTALLED.fullmatch(name)):
        return None
    places = [f"{folder}{parts[1]}/op_kernel/{parts[2]}" for folder in ("", "common/", "*/")]
    return next((found for group in _groups(kernel) for place in places for found in sorted(group.glob(place))), None)


def nearby_tiling_headers(kernel: Path, folders: Sequence[Path]) -> list[Path]:
    return _headers([*folders, *kernel.parent.parent.glob("op_host/**")])


def tiling_headers(kernel: Path, folders: Sequence[Path]) -> list[Path]:
    """Those nearby. If none registers the operator's struct, then also those of a neighbour that does."""
    own = nearby_tiling_headers(kernel, folders)
    if not registered_structs(kernel, own):
        for host in (host for group in _groups(kernel)[:1] for host in sorted(group.glob("*/op_host"))):
            if registered_structs(kernel, theirs := _headers(host.glob("**"))):
                return theirs + own
    return own


def _headers(folders: Iterable[Path]) -> list[Path]:
    return [path for folder in folders for path in sorted(folder.glob("*tiling*.h"))]


def registered_structs(kernel: Path, headers: Sequence[Path]) -> dict[int | None, str]:
    """The operator's tiling struct for each key that has its own, and under None for the rest."""
    operator = kernel.stem.replace("_", "").lower()
    return {
        int(key) if key else None: struct
        for text in map(read_text, headers)
        if operator in text.lower()
        for name, key, struct in _REGISTERED.findall(code_only(text))
        if name.lower() == operator
    }


def definition_file(kernel: Path) -> Path:
    return kernel.parent.parent / "op_host" / f"{kernel.stem}_def.cpp"


def tensor_names(kernel: Path) -> list[str]:
    """The operator's inputs, then its outputs. DTYPE_ macros carry these names, whatever the entry calls them."""
    definition = definition_file(kernel)
    text = read_text(definition) if definition.is_file() else ""
    code = code_only(text)
    return [
        name
        for kind in ("Input", "Output")
        for name in dict.fromkeys(
            found[1] for found in re.finditer(rf'\b{kind}\s*\(\s*"(\w+)"', text) if code[found.start()] != " "
        )
    ]
