"""What a build has read from the disk, so that it can tell cheaply when to run again."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from vizkit.errors import InputError
from vizkit.inputs.text_files import decode_text

_Answer = TypeVar("_Answer")


class Snapshot:
    """Asks the disk each question once, and keeps the answer. A file that was looked for in vain counts too."""

    def __init__(self) -> None:
        self._answers: dict[tuple[Callable[[str], Any], str], Any] = {}

    def is_file(self, path: Path) -> bool:
        return self._ask(os.path.isfile, path)

    def is_dir(self, path: Path) -> bool:
        return self._ask(os.path.isdir, path)

    def content(self, path: Path) -> bytes:
        answer = self._ask(_content_or_reason, path)
        if isinstance(answer, str):
            raise InputError(f"Cannot read {path}: {answer}.")
        return answer

    def text(self, path: Path) -> str:
        return decode_text(self.content(path), str(path))

    def entries(self, folder: Path) -> list[Path]:
        """In order of name, without hidden ones."""
        return [folder / name for name in self._ask(_names, folder)]

    def files_under(self, folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
        for entry in self.entries(folder):
            if entry.name.endswith(suffixes):
                yield entry
            elif self.is_dir(entry) and entry.resolve() not in (folder, *folder.parents):
                yield from self.files_under(entry, suffixes)

    def is_stale(self) -> bool:
        """By content, as a quick edit may leave a file's time and size the same."""
        return any(question(path) != answer for (question, path), answer in list(self._answers.items()))

    def _ask(self, question: Callable[[str], _Answer], path: Path) -> _Answer:
        key = (question, str(path))
        if key not in self._answers:
            self._answers[key] = question(str(path))
        return self._answers[key]


def _content_or_reason(path: str) -> bytes | str:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        return str(error.strerror)


def _names(folder: str) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except OSError:
        return []
