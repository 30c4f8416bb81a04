"""Lists as people type them: of numbers, and of tensors."""

import re
import reprlib
from typing import Any

from vizkit.errors import InputError
from vizkit.inputs.value_text import ascii_forms, read_scalar

_TOKEN = re.compile(r"[\[\](){}]|[^\[\](){},\s]+")
_SIZES = re.compile(r"-?[1-9]\d*(?:x-?\d+)+")  # as a sweep labels a list. 0x10 is a number.
# A tensor's text ends in a dtype or a suffix. Any other comma belongs to a shape.
_END_OF_TENSOR = re.compile(r"(:\s*[a-z][\w.]*|\.npy)\s*[,\uff0c]\s*", re.IGNORECASE)
_MOST_DEPTH = 32


def read_list(text: str) -> list[Any]:
    """`1,2`, `[1, 2]`, `1x2` or `[[1, 2], [3]]`. Each entry is as `read_scalar` gives it."""
    open_lists: list[list[Any]] = [[]]
    for token in _TOKEN.findall(ascii_forms(text)):
        if token in "[({" and len(open_lists) <= _MOST_DEPTH:
            open_lists[-1].append([])
            open_lists.append(open_lists[-1][-1])
        elif token in "])}" and len(open_lists) > 1:
            open_lists.pop()
        elif token in "[](){}":
            break
        else:
            open_lists[-1] += map(read_scalar, token.split("x") if _SIZES.fullmatch(token) else [token])
    else:
        if len(open_lists) == 1:
            (entries,) = open_lists
            return entries[0] if len(entries) == 1 and isinstance(entries[0], list) else entries
    raise InputError(f"the brackets in {reprlib.repr(text)} do not pair up; write a list like [1,2,3]")


def split_tensors(text: str) -> list[str]:
    """The text of each member of `8x4:fp32,16:fp32` or `[a.npy, 4x4:fp16]`."""
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    members = _END_OF_TENSOR.sub("\\1\n", text).splitlines()
    return [member.strip() for member in members if member.strip()]
