"""Built libraries, kept between runs. Each is named by its own hash, so a damaged one is never loaded."""

import functools
import hashlib
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import platformdirs

from vizkit.errors import InputError
from vizkit.trace.files import atomic_write


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def is_whole(library: Path) -> bool:
    try:
        return _digest(library.read_bytes()) == library.stem
    except OSError:
        return False


def cached(identity: str, make: Callable[[], bytes]) -> Path:
    """The library that `identity` stands for. If the user's cache cannot be written, it lasts for this process."""
    key = _digest(identity.encode("utf-8", "surrogateescape"))
    entry = platformdirs.user_cache_path("vizkit").absolute() / key
    with suppress(OSError):
        if library := next(filter(is_whole, entry.glob("*.so")), None):
            return library
    content = make()
    try:
        return _store(entry, content)
    except InputError:
        return _store(Path(_private_cache().name, key), content)


def _store(entry: Path, content: bytes) -> Path:
    library = entry / f"{_digest(content)}.so"
    with atomic_write(library) as file:
        file.write(content)
    return library


@functools.cache
def _private_cache() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="vizkit-")
