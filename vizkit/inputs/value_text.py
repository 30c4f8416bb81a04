"""Single values, read as engineers type and paste them, and the clean-up that all typed text gets first."""

import contextlib
import operator
import re
import reprlib
import unicodedata
from typing import Any

from vizkit.errors import InputError

_MAX_TEXT = 1000

# What NFKC leaves alone: Chinese brackets and punctuation, curly quotes, the minus sign and the en dash.
_PUNCTUATION = str.maketrans("\u3010\u3011\u3001\u2018\u2019\u201c\u201d\u2212\u2013", "[],''\"\"--")
_EXPONENT = re.compile("[\u00b2\u00b3\u00b9\u2070\u2074-\u2079]+")
_GROUPED_DIGITS = re.compile(
    r"(?<![\w.])(?<!\w')(?:\d{1,3}(?:['_]\d{3})++|0x[\da-f]++(?:['_][\da-f]++)++)(?!\d)", re.IGNORECASE | re.ASCII
)
_SUFFIXED_LITERAL = re.compile(r"([-+]?(?:\d+|0x[\da-f]+))[ul]{1,3}|([-+]?\d*\.\d*(?:e[-+]?\d+)?)f", re.IGNORECASE)


def read_scalar(text: str) -> bool | int | float | str:
    if not text:
        raise InputError("the value is missing")
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    number = ascii_forms(text)
    if literal := _SUFFIXED_LITERAL.fullmatch(number):  # as C++ writes them: 8u, 0.5f
        number = literal[1] or literal[2]
    with contextlib.suppress(ValueError):
        return int(number, 16 if "0x" in number.lower() else 10)
    with contextlib.suppress(ValueError):
        return float(number)
    return text


def whole_number(value: Any, what: str) -> int:
    """`value` as a plain int. NumPy integers pass; floats and booleans are refused, naming `what`."""
    if not isinstance(value, bool):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise InputError(f"{what} must be a whole number, got {reprlib.repr(value)}")


def ascii_forms(text: str) -> str:
    """Text with its digits and punctuation in ASCII, and with no separators inside numbers such as 2'048."""
    text = _EXPONENT.sub(r"^\g<0>", text)  # NFKC alone would turn 8 squared into 82
    text = unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)
    return _GROUPED_DIGITS.sub(lambda number: re.sub("['_]", "", number[0]), text)


def plain_text(text: str) -> str:
    """Typed text in lower case and ASCII punctuation, without the spaces, quotes or comma around it."""
    if len(text) > _MAX_TEXT:
        raise InputError(f"{reprlib.repr(text)} is {len(text):,} characters long; the limit is {_MAX_TEXT:,}")
    return ascii_forms(text).replace("\u00d7", "x").lower().rstrip(", \t\r\n").strip("'\" \t\r\n")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
