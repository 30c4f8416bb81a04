"""Changes to a preprocessed file that leave every line its number."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from vizkit.cpp.source.headings import DEVICE_MARK, GLOBAL_MARK, heading_of
from vizkit.cpp.source.tokens import Declaration, declarations
from vizkit.cpp.source.unit import Unit

_LINE_OF_CODE = re.compile(r"^[^#\n].*", re.MULTILINE)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def blank(unit: Unit, start: int, end: int) -> Edit:
    return Edit(start, end, _LINE_OF_CODE.sub("", unit.text[start:end]))


def emptied(
    unit: Unit, among: Sequence[Declaration], wanted: Callable[[Declaration], bool] = lambda _: True
) -> Iterator[Edit]:
    """Takes the bodies out of functions and methods, unless the compiler may need them for a value or a type."""
    for each in among:
        if each.body is None or each.has("constexpr", "auto", "=", "enum"):
            continue
        if heading_of(each) and each.head[-1].text in ("(", "const", "noexcept", "void"):
            if wanted(each):
                yield blank(unit, each.body.start + 1, each.body.end - 1)
        elif each.has("struct", "class"):
            yield from emptied(unit, list(declarations(each.body.inside)), wanted)


def edited(unit: Unit, edits: Iterable[Edit]) -> Unit:
    """It is ready for the compiler: our marks are gone too."""
    pieces, done = [], 0
    for edit in sorted(edits):
        pieces += [unit.text[done : edit.start], edit.text]
        done = edit.end
    text = "".join(pieces) + unit.text[done:]
    return Unit(text.replace(GLOBAL_MARK, "").replace(DEVICE_MARK, ""))
