"""The tiling keys that a kernel tests with TILING_KEY_IS. The vendor's build makes a binary for these alone."""

import re
from collections.abc import Sequence

from vizkit.cpp.source.tokens import Token, every_token

_KEY = "TILING_KEY_VAR"
_NUMBER = re.compile(r"(0[xX][\da-fA-F]+|[1-9]\d*|0)[uUlL]*")


def tested_keys(tokens: Sequence[Token]) -> frozenset[int] | None:
    """`tokens` are preprocessed with the key undefined. None if some test is not against a number that we can read."""
    flat = list(every_token(tokens))
    keys = set()
    for at, token in enumerate(flat):
        if token.text == _KEY:
            if [each.text for each in flat[at + 1 : at + 3]] != ["==", "("]:
                return None
            if (key := _value(flat[at + 2].inside, flat)) is None:
                return None
            keys.add(key)
    return frozenset(keys)


def _value(expression: Sequence[Token], flat: Sequence[Token]) -> int | None:
    """Of a number, or of a constant that is defined once as one."""
    words = [token.text for token in every_token(expression) if token.text != "("]
    if len(words) == 1 and words[0].isidentifier():
        uses = (flat[at + 1 : at + 4] for at, token in enumerate(flat[:-3]) if token.text == words[0])
        words = [value.text if end.text == ";" else "" for equals, value, end in uses if equals.text == "="]
    number = _NUMBER.fullmatch(words[0]) if len(words) == 1 else None
    return int(number[1], 0) if number else None
