"""Tensors and attributes, given on the command line as NAME=VALUE."""

import re
import sys
from collections.abc import Sequence
from typing import Any

from vizkit.hardware.errors import InputError, nearest
from vizkit.hardware.tensor_text import TENSOR_FORMS, names_a_tensor, read_tensor
from vizkit.hardware.typed import plain_text, read_scalar
from vizkit.ops.operator import Operator


def read_pairs(words: Sequence[str] | None) -> dict[str, str]:
    """Each word's name and text."""
    values = {}
    for word in words or ():
        name, equals, text = word.partition("=")
        if not equals or not name.isidentifier():
            raise InputError(f"{word!r} is not NAME=VALUE, such as x=8x2048:fp16; quote a value that holds spaces")
        if name in values:
            raise InputError(f"{name} is given twice; quote a shape in braces, or the shell splits it up")
        values[name] = text
    return values


def read_values(words: Sequence[str] | None) -> dict[str, Any]:
    """Each word's name, with its tensor, number, truth value or text."""
    values = {}
    for name, text in read_pairs(words).items():
        try:
            values[name] = read_tensor(text) if names_a_tensor(text) else read_scalar(text.strip())
        except InputError as error:
            raise InputError(f"{name}={text}: {error}") from error
    return values


def read_tiling_option(text: str | None) -> str | None:
    return sys.stdin.read() if text == "-" else text


def read_operator_values(operator: Operator, words: Sequence[str] | None) -> dict[str, Any]:
    """As `read_values`, for names that the operator takes."""
    values = read_values(words)
    tensors = (*operator.tensors, *operator.optional_tensors)
    known = [*tensors, *operator.attributes]
    for name, value in values.items():
        if name not in known:
            raise InputError(f"{operator.name} takes nothing named {name!r}. {nearest(name, known)}")
        if name in tensors and isinstance(value, str):
            raise InputError(f"{name}={value} is not a tensor; write {TENSOR_FORMS}")
    return values


def read_indices(text: str | None) -> list[int] | None:
    """A list such as `0,1,-1`."""
    if text is None:
        return None
    try:
        return [int(word) for word in re.split(r"[,\s]+", plain_text(text).strip("[]() ,"))]
    except ValueError:
        raise InputError(f"cannot read {text!r} as a list of blocks; write it like 0,1,-1") from None
