"""The reader's own copy of the notebooks, brought up to date without ever losing an edit."""

import enum
import hashlib
import os
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from vizkit.trace.files import atomic_write

# Digests of every version handed out to a folder: a file that still has one of them holds none of the reader's work.
_LEDGER = ".vizkit-originals"


class Outcome(enum.Enum):
    """What became of one notebook."""

    COPIED = "copied"
    UPDATED = "updated to this release"
    UNCHANGED = "already there"
    KEPT = "kept as you left it; rename yours to get a fresh one"


def course_notebooks() -> list[Path]:
    """The original notebooks, in reading order."""
    in_wheel = Path(__file__).with_name("notebooks")
    folder = in_wheel if in_wheel.is_dir() else Path(__file__).parents[2] / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def update_working_copy(folder: Path, originals: list[Path]) -> dict[str, Outcome]:
    """Copy in each notebook that `folder` lacks, or holds only as an untouched earlier version."""
    folder.mkdir(parents=True, exist_ok=True)
    ledger = folder / _LEDGER
    handed_out = set(ledger.read_bytes().split()) if ledger.exists() else set()
    outcomes = {}
    for original in originals:
        content, copy = original.read_bytes(), folder / original.name
        outcome = outcomes[original.name] = _decide(copy, content, handed_out)
        if outcome in (Outcome.COPIED, Outcome.UPDATED):
            with atomic_write(copy) as file:
                file.write(content)
            handed_out.add(_digest(content))
            _trust(content)
    with atomic_write(ledger) as file:
        file.write(b"\n".join(sorted(handed_out)))
    return outcomes


def _decide(copy: Path, content: bytes, handed_out: set[bytes]) -> Outcome:
    if not copy.exists():
        return Outcome.COPIED
    present = copy.read_bytes()
    if present == content:
        return Outcome.UNCHANGED
    is_untouched = _digest(present) in handed_out and os.access(copy, os.W_OK)
    return Outcome.UPDATED if is_untouched else Outcome.KEPT


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()


def _trust(notebook: bytes) -> None:
    """Sign one of our own notebooks, as `jupyter trust` does, so that its stored players play before a cell is run."""
    NotebookNotary().sign(nbformat.reads(notebook.decode(), as_version=4))
