"""The user's files that a kernel includes, and how they are laid out for the compiler."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vizkit.cpp.building.vendor_headers import is_vendors
from vizkit.errors import InputError
from vizkit.inputs.text_files import decode_text

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\r\n]+)')
Locate = Callable[[str], Path | None]


@dataclass
class Includes:
    """Every file that an #include line leads to, whether or not an #if hides the line."""

    contents: dict[Path, bytes] = field(default_factory=dict)
    elsewhere: dict[str, Path | None] = field(default_factory=dict)  # names off the include path: a file, or empty

    @property
    def needs_decoding(self) -> bool:
        return not all(map(_is_utf8, self.contents.values()))


def _is_utf8(content: bytes) -> bool:
    return b"\0" not in content and content.decode("utf-8", "ignore").encode() == content


def content_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the kernel file {path}: {error.strerror}.") from None


def find_includes(kernel: Path, folders: Sequence[Path], locate: Locate) -> Includes:
    """`locate` is asked for the names that are neither beside their includer nor in `folders`."""
    includes, waiting, seen = Includes(), [kernel], set()
    while waiting:
        path = waiting.pop()
        place = (os.path.realpath(path.parent), path.name)
        if place in seen:
            continue
        seen.add(place)
        includes.contents[path] = content = content_of(path)
        for name in _included_names(path, content):
            candidates = (folder / name for folder in (path.parent, *folders))
            if found := next((each for each in candidates if os.path.isfile(each)), None):
                waiting.append(found)
            elif found := locate(name):
                includes.elsewhere[name] = found
                waiting.append(found)
            elif is_vendors(name):
                includes.elsewhere[name] = None
    return includes


def _included_names(path: Path, content: bytes) -> list[str]:
    if not _is_utf8(content):
        content = decode_text(content, str(path)).encode()
    return [name.decode() for name in _INCLUDE.findall(content)]


def write_decoded(includes: Includes, root: Path) -> None:
    """Compilers read only UTF-8, so every file is copied in that encoding to its own path under `root`."""
    for path, content in includes.contents.items():
        copy = Path(f"{root}{path}")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(decode_text(content, str(path)), "utf-8")
