"""Byte counts, read as engineers type and paste them."""

import math
import re
from fractions import Fraction
from typing import SupportsIndex

from vizkit.errors import InputError
from vizkit.inputs.value_text import plain_text, whole_number

_BYTE_COUNT = re.compile(r"(?P<product>[0-9][0-9a-fx.,_*\s]*?)\s*(?P<unit>[kmg]i?b?|b|bytes?|bits?)?")
_DECIMAL = re.compile(r"(?:[0-9]{1,3}(?:[,_][0-9]{3})+|[0-9]+)(?:\.[0-9]+)?")
_HEXADECIMAL = re.compile(r"0x[0-9a-f]+")
_PREFIX_BYTES = {"k": 2**10, "m": 2**20, "g": 2**30}


def parse_bytes(size: str | SupportsIndex) -> int:
    """A byte count, from an integer or from text such as `192KB`, `192 * 1024` or `1572864 bits`. A KB is 1,024."""
    count = _bytes_in_text(size) if isinstance(size, str) else whole_number(size, "a size in bytes")
    if count < 0:
        raise InputError(f"a size in bytes cannot be negative, got {count}")
    return count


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
