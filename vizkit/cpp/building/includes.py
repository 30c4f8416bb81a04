"""The user's files that a source file includes, and how they are laid out for the compiler."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vizkit.cpp.building.snapshot import Snapshot
from vizkit.cpp.building.vendor_headers import is_vendors
from vizkit.inputs.text_files import decode_text

_INCLUDE = re.compile(rb'#[ \t]*include[ \t]*["<]([^">\r\n]+)')
Locate = Callable[[str], Path | None]


@dataclass
class Includes:
    """Every file that an #include line leads to, whether or not an #if hides the line."""

    contents: dict[Path, bytes] = field(default_factory=dict)
    elsewhere: dict[str, Path | str] = field(default_factory=dict)  # names off the include path: a file, or a text
    is_rewritten: bool = False  # so the compiler must read `contents`, and not the files

    @property
    def needs_decoding(self) -> bool:
        return self.is_rewritten or not all(map(_is_utf8, self.contents.values()))

    def edited(self) -> bool:
        disk = Snapshot()
        return not all(disk.is_file(path) and disk.content(path) == content for path, content in self.contents.items())


def _is_utf8(content: bytes) -> bool:
    return b"\0" not in content and content.decode("utf-8", "ignore").encode() == content


def _empty_if_vendors(name: str) -> str | None:
    return "" if is_vendors(name) else None


def find_includes(
    source: Path,
    folders: Sequence[Path],
    locate: Locate,
    disk: Snapshot | None = None,
    stand_in: Callable[[str], str | None] = _empty_if_vendors,
    comes_first: Callable[[str], bool] = lambda name: False,
) -> Includes:
    """A name that is neither beside its includer nor in `folders` is put to `locate`, then to `stand_in` for a text.

    If a name `comes_first`, its stand-in hides any file but one beside the includer.
    """
    disk = disk or Snapshot()
    includes, waiting, seen = Includes(), [source], set()
    while waiting:
        path = waiting.pop()
        place = (os.path.realpath(path.parent), path.name)
        if place in seen:
            continue
        seen.add(place)
        includes.contents[path] = content = disk.content(path)
        for name in _included_names(path, content):
            candidates = (folder / name for folder in (path.parent, *(() if comes_first(name) else folders)))
            if found := next((each for each in candidates if disk.is_file(each)), None):
                waiting.append(found)
            elif not comes_first(name) and (found := locate(name)):
                includes.elsewhere[name] = found
                waiting.append(found)
            elif (text := stand_in(name)) is not None:
                includes.elsewhere[name] = text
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
