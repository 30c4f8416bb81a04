"""The structs that a kernel's tiling macros name, read from the marks that device/vizkit/tiling.h leaves."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from vizkit.cpp.source.tokens import Token, every_token, outside_angles, spelled, split_commas

# What GET_TILING_DATA reads. Each build defines it as a macro.
STRUCT_MACRO = "VIZKIT_TILING_STRUCT"


class TilingMarks(NamedTuple):
    """Each struct is as the kernel spells it."""

    defaults: list[str]  # REGISTER_TILING_DEFAULT
    by_condition: dict[str, str]  # REGISTER_TILING_FOR_TILINGKEY
    read: list[str]  # GET_TILING_DATA_WITH_STRUCT and its like
    reads_unnamed: bool  # GET_TILING_DATA


def tiling_marks(tokens: Sequence[Token]) -> TilingMarks:
    defaults = [spelled(each) for each in _template_arguments(tokens, "default_tiling")]
    read = [spelled(each) for each in _template_arguments(tokens, "tiling_from")]
    pairs = map(split_commas, _template_arguments(tokens, "tiling_of_keys"))
    by_condition = {" ".join(part.text.strip('"') for part in pair[-1][-1].inside): spelled(pair[0]) for pair in pairs}
    named = [name for name in dict.fromkeys(read) if name != STRUCT_MACRO]
    return TilingMarks(list(dict.fromkeys(defaults)), by_condition, named, STRUCT_MACRO in read)


def passed_around(tokens: Sequence[Token]) -> set[str]:
    """The names that stand before a * or an &."""
    words = [token.text for token in every_token(tokens)]
    return {word for word, after in itertools.pairwise(words) if after in ("*", "&")}


def _template_arguments(tokens: Sequence[Token], name: str) -> list[Sequence[Token]]:
    """What stands between < and > after each use of a name."""
    found = []
    for at, token in enumerate(tokens):
        if token.text == name:
            rest = tokens[at + 1 :]
            after = next((index for index, _ in outside_angles(rest)), len(rest))
            found.append(rest[1 : after - 1])
        elif token.inside:
            found += _template_arguments(token.inside, name)
    return found
