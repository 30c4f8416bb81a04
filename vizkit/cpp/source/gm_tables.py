"""Arrays that are declared __gm__. The keyword means nothing to a host's compiler, so only the text can tell."""

import re
from collections.abc import Iterator, Sequence

from vizkit.cpp.source.tokens import Declaration, Token
from vizkit.cpp.source.unit import Unit

MARK = "__gm__"
KEEP_MARK = f"#undef {MARK}\n#define {MARK} {MARK}\n"
_ON_NO_ARRAY = re.compile(rf"{MARK}\b(?<!\w{MARK})(?![\w\s:]*\w\s*\[[^;{{}}]*?\]\s*[={{;])")


def marked_alone(unit: Unit) -> Unit:
    """The unit with the mark left only on arrays."""
    return Unit(_ON_NO_ARRAY.sub("", unit.text))


def tables(declarations: Sequence[Declaration]) -> Iterator[tuple[Declaration, Token]]:
    """Each definition of such an array, with its name."""
    for each in declarations:
        if each.has(MARK) and each.has("[") and not each.has("extern", "template", "typedef", "using"):
            bracket = [token.text for token in each.head].index("[")
            if bracket >= 2 and each.head[bracket - 2].text != "::":
                yield each, each.head[bracket - 1]
