"""Tensors and attributes, given on the command line as NAME=VALUE."""

import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from vizkit.errors import InputError
from vizkit.inputs.tensor_text import TENSOR_FORMS, names_a_tensor, read_tensor
from vizkit.inputs.text_files import decode_text
from vizkit.inputs.value_text import plain_text, read_scalar
from vizkit.launching.arguments import bind
from vizkit.launching.operator import Operator
from vizkit.machine.chips import Chip


def read_pairs(
    words: Sequence[str] | None,
    example: str = "x=8x2048:fp16; quote a value that holds spaces",
    if_twice: str = "quote a shape in braces, or the shell splits it up",
) -> dict[str, str]:
    """Each word's name and text. The other arguments end the refusals."""
    values = {}
    for word in words or ():
        name, equals, text = word.partition("=")
        if not equals or not name.isidentifier():
            raise InputError(f"{word!r} is not NAME=VALUE, such as {example}")
        if name in values:
            raise InputError(f"{name} is given twice; {if_twice}")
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
    return decode_text(sys.stdin.buffer.read(), "standard input") if text == "-" else text


def read_operator_values(operator: Operator, words: Sequence[str] | None, options: Collection[str]) -> dict[str, Any]:
    """As `read_values`, for names that the operator takes. `options` are the command's own."""
    signature = operator.signature
    if signature.takes_outputs:  # its definition says how each text is read
        return read_pairs(words)
    values = read_values(words)
    if signature.untyped:  # a bare kernel may have a parameter such as block_dim, which only the option sets
        refuse_options(values, options)
    signature.check_names(operator.name, values)
    for name, value in values.items():
        if name in signature.tensors and isinstance(value, str):
            raise InputError(f"{name}={value} is not a tensor; write {TENSOR_FORMS}")
    return values


def as_understood(operator: Operator, values: Mapping[str, Any], chip: Chip) -> Mapping[str, Any]:
    """For a folder, each tensor and then every attribute, as its definition reads them."""
    signature = operator.signature
    if not signature.takes_outputs:
        return values
    job = bind(operator, chip, values)
    names = [member for name in signature.tensors for member in job.lists.get(name, [name])]
    shown = [name for name in names if name in (*job.specs, *job.left_out, *signature.inputs)]
    return {name: job.values.get(name) for name in shown} | dict(job.attributes)


def refuse_options(values: Iterable[str], options: Collection[str]) -> None:
    """Refuse a NAME=VALUE whose name is one of the command's options."""
    for name in values:
        if name in options:
            raise InputError(f"{name} is an option, not a value: write --{name.replace('_', '-')}")


def read_indices(text: str | None) -> list[int] | None:
    """A list such as `0,1,-1`."""
    if text is None:
        return None
    try:
        return [int(word) for word in re.split(r"[,\s]+", plain_text(text).strip("[]() ,"))]
    except ValueError:
        raise InputError(f"cannot read {text!r} as a list of blocks; write it like 0,1,-1") from None
