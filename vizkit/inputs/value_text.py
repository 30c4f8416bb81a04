"""Shapes, byte counts and single values, read as engineers type and paste them."""

import contextlib
import math
import operator
import re
import reprlib
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, SupportsIndex

from vizkit.errors import InputError

MAX_RANK = 32
_MAX_SIZE = 2**63 - 1  # tilers hold sizes in int64
_MAX_TEXT = 1000

# What NFKC leaves alone: Chinese brackets and punctuation, curly quotes, the minus sign and the en dash.
_PUNCTUATION = str.maketrans("\u3010\u3011\u3001\u2018\u2019\u201c\u201d\u2212\u2013", "[],''\"\"--")
_EXPONENT = re.compile("[\u00b2\u00b3\u00b9\u2070\u2074-\u2079]+")
_GROUPED_DIGITS = re.compile(
    r"(?<![\w.])(?<!\w')(?:\d{1,3}(?:['_]\d{3})++|0x[\da-f]++(?:['_][\da-f]++)++)(?!\d)", re.IGNORECASE | re.ASCII
)
_SUFFIXED_LITERAL = re.compile(r"([-+]?(?:\d+|0x[\da-f]+))[ul]{1,3}|([-+]?\d*\.\d*(?:e[-+]?\d+)?)f", re.IGNORECASE)
_WRAPPER = re.compile(r"^(?:torch\.size|shape\s*[=:]?)\s*")
_BRACKETS = ("[]", "()", "{}")
_SEPARATOR = re.compile(r"\s*[,x*]\s*|\s+")
_ORIGIN_AND_STORAGE = re.compile(r"\{([^{}]*)\}\s*,\s*\{([^{}]*)\}")

_BYTE_COUNT = re.compile(r"(?P<product>[0-9][0-9a-fx.,_*\s]*?)\s*(?P<unit>[kmg]i?b?|b|bytes?|bits?)?")
_DECIMAL = re.compile(r"(?:[0-9]{1,3}(?:[,_][0-9]{3})+|[0-9]+)(?:\.[0-9]+)?")
_HEXADECIMAL = re.compile(r"0x[0-9a-f]+")
_PREFIX_BYTES = {"k": 2**10, "m": 2**20, "g": 2**30}


def parse_shape(shape: str | SupportsIndex | Iterable[SupportsIndex]) -> tuple[int, ...]:
    """One tensor's shape, from a sequence or from text such as `8x2048`, `[8, 2048]` or `torch.Size([8, 2048])`."""
    if isinstance(shape, str):
        sizes = _sizes_in_text(shape)
    else:
        is_sequence = isinstance(shape, Iterable) and getattr(shape, "ndim", 1) > 0
        items: Any = shape if is_sequence else [shape]
        sizes = [whole_number(size, f"each size of the shape {reprlib.repr(shape)}") for size in items]
    if len(sizes) > MAX_RANK:
        raise InputError(f"the shape has {len(sizes)} axes; the limit is {MAX_RANK}")
    for size in sizes:
        if size < 0:
            raise InputError(f"the shape {sizes} has the dynamic size {size}; give the real size of that axis")
        if size > _MAX_SIZE:
            raise InputError(f"the size {reprlib.repr(size)} in a shape does not fit in 64 bits")
    return tuple(sizes)


def parse_bytes(size: str | SupportsIndex) -> int:
    """A byte count, from an integer or from text such as `192KB`, `192 * 1024` or `1572864 bits`. A KB is 1,024."""
    count = _bytes_in_text(size) if isinstance(size, str) else whole_number(size, "a size in bytes")
    if count < 0:
        raise InputError(f"a size in bytes cannot be negative, got {count}")
    return count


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


def _sizes_in_text(text: str) -> list[int]:
    body = _WRAPPER.sub("", plain_text(text))
    if not body:
        raise InputError("the shape is empty; write it like 8x2048, or () for a single value")
    while (inner := _inside_brackets(body)) is not None:
        body = inner
    if both := _ORIGIN_AND_STORAGE.fullmatch(body):
        origin, storage = (_split_sizes(part, text) for part in both.groups())
        if origin != storage:
            raise InputError(f"{text!r} holds two different shapes, {origin} and {storage}; give the one to use")
        return origin
    if re.search(r"[\])}]\s*,?\s*[\[({]", body):
        raise InputError(f"{text!r} holds several shapes; give one shape for each tensor")
    return _split_sizes(body, text)


def _inside_brackets(text: str) -> str | None:
    """What one pair of brackets around the whole text encloses, or None if there is no such pair."""
    if text[:1] + text[-1:] not in _BRACKETS:
        return None
    depth = 0
    for character in text[:-1]:
        depth += (character in "[({") - (character in "])}")
        if depth == 0:
            return None
    return text[1:-1].strip().removesuffix(",").strip()


def _split_sizes(body: str, text: str) -> list[int]:
    body = body.strip().removesuffix(",").strip()
    words = _SEPARATOR.split(body) if body else []
    for word in words:
        # A leading zero is refused so that "1,024" cannot be read as the shape (1, 24).
        if not re.fullmatch(r"0|-?[1-9][0-9]*", word):
            problem = f"{word!r} is not a size" if word else "a size is missing"
            raise InputError(f"cannot read the shape {text!r}: {problem}; write it like 8x2048 or [8, 2048]")
    return [int(word) for word in words]


def _bytes_in_text(text: str) -> int:
    unreadable = InputError(f"cannot read the size {text!r}; write it like 196608, 192KB, 192*1024 or 1572864bits")
    plain = plain_text(text)
    if _HEXADECIMAL.fullmatch(plain):
        return int(plain, 16)
    match = _BYTE_COUNT.fullmatch(plain)
    if match is None:
        raise unreadable
    factors = [factor.strip() for factor in re.split(r"[*x]", match["product"])]
    if not all(_DECIMAL.fullmatch(factor) for factor in factors) or plain.startswith("0x"):
        raise unreadable
    unit = match["unit"] or "b"
    unit_bytes = Fraction(1, 8) if unit.startswith("bit") else _PREFIX_BYTES.get(unit[0], 1)
    count = math.prod((Fraction(re.sub("[,_]", "", factor)) for factor in factors), start=Fraction(unit_bytes))
    if count.denominator != 1:
        raise InputError(f"the size {text!r} is not a whole number of bytes")
    return int(count)
