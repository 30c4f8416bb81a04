"""The kernel's source files, with a colour for each character."""

import functools
import re
from typing import Any

import numpy as np
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from vizkit.trace import Recording
from vizkit.views.scene.packing import Section
from vizkit.views.scene.steps import Steps

CONTEXT = 4  # of a file that does not fit, the lines carried on each side of a step's line
LONGEST_LINE = 400
_CPP_FILE = re.compile(r"\.(asc|c|cc|cce|cpp|cxx|h|hh|hpp|inc|inl)(#\d+)?$")
# Each letter is a class in player/panels/source.css.
_COLORS = {Comment.Preproc: "k", Comment: "c", Keyword: "k", Operator.Word: "k", String: "s", Number: "n"}
_COLORS |= {Name.Function: "f", Name.Class: "f", Name.Decorator: "f"}


@functools.cache
def _color(token: Any) -> str:
    return next((color for family, color in _COLORS.items() if token in family), " ")


@functools.lru_cache(maxsize=32)
def _colored(text: str, language: str) -> list[str]:
    """For each line, a letter for each of its characters."""
    tokens = get_lexer_by_name(language).get_tokens_unprocessed(text + "\n")
    runs = ("\n".join(_color(token) * len(part) for part in value.split("\n")) for _, token, value in tokens)
    return [line.rstrip() for line in "".join(runs).split("\n")[:-1]]


def section(recording: Recording, steps: Steps, room: int) -> Section:
    """Files are whole while they fit in `room` characters. The sites are numbered as the steps' section has them.

    The sites that are only callers follow those. Each site ends with the number of its caller, or -1.
    """
    rows = np.unique(steps.column("source")).tolist()
    numbers = {-1: -1} | {row: number for number, row in enumerate(rows)}
    for row in rows:  # which grows meanwhile
        if (caller := recording.callers[row]) not in numbers:
            numbers[caller] = len(rows)
            rows.append(caller)
    sites = [recording.sources[row] for row in rows]
    names = list(dict.fromkeys(source.file for source in sites))
    files = []
    for name in names:
        text = recording.files.get(name, "").rstrip()
        lines = [line.rstrip().expandtabs(4) for line in text.split("\n")] if text else []
        lines = [line if len(line) <= LONGEST_LINE else line[: LONGEST_LINE - 1] + "…" for line in lines]
        text, carried, colors = "\n".join(lines), dict(enumerate(lines, 1)), []
        if len(text) <= room:
            room -= len(text)
            colors = _colored(text, "cpp" if _CPP_FILE.search(name) else "python")
        else:
            near = {line + by for file, line in sites if file == name for by in range(-CONTEXT, CONTEXT + 1)}
            carried = {number: line for number, line in carried.items() if number in near}
        files.append({"name": name, "length": len(lines), "lines": carried, "colors": colors})
    callers = [numbers[recording.callers[row]] for row in rows]
    placed = [(names.index(name), line, caller) for (name, line), caller in zip(sites, callers, strict=True)]
    return {"files": files, "sites": placed}
