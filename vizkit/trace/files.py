"""Writing a file so that an interruption leaves the old one whole, and nobody else's file is lost."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from vizkit.errors import InputError


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """`with atomic_write(path) as file:` takes bytes, and puts them at `path` only if the block ends well.

    A file that is replaced keeps its permissions, and a link to it stays a link.
    """
    target = Path(os.path.realpath(os.path.expanduser(path)))
    try:
        refuse_unwritable(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".vizkit-") as folder:
            draft = Path(folder, "draft")
            with draft.open("wb") as file:
                yield file
            if target.exists():
                _copy_permissions(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None


def refuse_unwritable(path: str | os.PathLike[str]) -> None:
    """Renaming a draft would replace even a read-only file or a pipe, so these are looked for."""
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is not a plain file. Choose another path.")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"Cannot write {path}: it is read-only. Choose another path.")


def refuse_foreign(path: Path, signature: str) -> None:
    """For a name that vizkit chose in the user's folder. Only a file with this text in it is an earlier output."""
    refuse_unwritable(path)
    if path.exists() and signature.encode() not in path.read_bytes():
        raise InputError(f"{path} is not from an earlier run of this command. Move it, or choose another folder.")


def _copy_permissions(old: Path, new: Path) -> None:
    status = old.stat()
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError):  # only root may give a file away
            os.chown(new, owner, group)
    shutil.copystat(old, new)  # with its access control lists
    os.utime(new)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with atomic_write(path) as file:
        file.write(text.encode())
