"""Finds a mistyped field in a sweep's tiling, which would leave every case on another value than was meant."""

import difflib
import os
import re
from collections.abc import Collection
from typing import Any

from vizkit.errors import InputError, nearest
from vizkit.inputs.tiling_text import read_tiling

_TYPED_PAIRS = re.compile(r"(?:[\w.\[\]]++ *+= *+[-\w.]++[ ,;]*+)++")
_CLOSE = 0.85


def is_text(tiling: Any) -> bool:
    return isinstance(tiling, str | os.PathLike)


def refuse_typos(tiling: Any, fields: Collection[str]) -> None:
    """A typed list holds only fields. A log holds more, so there a name must resemble a field that is missing."""
    found = read_tiling(tiling, fields)
    typed = isinstance(tiling, str) and _TYPED_PAIRS.fullmatch(tiling.strip())
    missing = [field.lower() for field in fields if field not in found.fields]
    for name in found.unknown:
        if typed or difflib.get_close_matches(name.lower()[:100], missing, cutoff=_CLOSE):
            raise InputError(f"there is no tiling field {name!r}. {nearest(name, fields)}")
