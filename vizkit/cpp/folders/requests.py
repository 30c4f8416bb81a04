"""What is asked of an operator's host, and its bytes, which host/runtime/core/request.cpp reads."""

import struct
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from vizkit.cpp.folders.ge_types import DTYPES, FORMATS
from vizkit.cpp.folders.platforms import platform_entries
from vizkit.errors import InputError, nearest
from vizkit.machine.chips import Chip

Member = tuple[int, int]  # an input's index in the definition, and a tensor's index in that input's list
_MOST_AXES = 25
_ATTRIBUTE_ITEMS = {"int": "q", "float": "f", "bool": "?"}


@dataclass(frozen=True)
class HostTensor:
    """An output's shape or dtype may be None, which asks for it to be inferred."""

    shape: tuple[int, ...] | None
    dtype: str | None
    format: str = "ND"
    values: np.ndarray | None = None  # sent only if the host reads them


Tensors = tuple[tuple[HostTensor, ...], ...]  # for each of the definition's: none, one, or a list's members


@dataclass(frozen=True)
class TileRequest:
    type: str
    chip: Chip
    inputs: Tensors
    outputs: Tensors
    attributes: tuple[tuple[str, Any], ...] = ()  # each is a type, as AttributeDefinition names it, and a value
    deterministic: bool = False
    input_names: tuple[str, ...] = ()  # for messages


def encode_describe() -> bytes:
    return _heading("describe", Chip())


def encode(verb: str, request: TileRequest, with_values: Collection[Member]) -> bytes:
    parts = [_heading(verb, request.chip), _text(request.type), _numbers(request.deterministic, len(request.inputs))]
    for index, members in enumerate(request.inputs):
        parts.append(_numbers(len(members)))
        for member, tensor in enumerate(members):
            parts.append(_tensor(tensor))
            if tensor.values is not None and (index, member) in with_values:
                parts += [_numbers(True), _sized(tensor.values.astype(tensor.values.dtype.newbyteorder("=")).tobytes())]
            else:
                parts.append(_numbers(False))
    parts.append(_numbers(len(request.outputs)))
    for members in request.outputs:
        parts += [_numbers(len(members)), *map(_tensor, members)]
    parts.append(_numbers(len(request.attributes)))
    for kind, value in request.attributes:
        try:
            parts.append(_attribute(kind, value))
        except (struct.error, OverflowError, TypeError):
            raise InputError(
                f"{value!r} does not fit an attribute of type {kind}. An integer has 64 bits, and a float 32."
            ) from None
    return b"".join(parts)


def _heading(verb: str, chip: Chip) -> bytes:
    entries = platform_entries(chip)
    return _text(verb) + _numbers(len(entries)) + b"".join(_text(key) + _text(entries[key]) for key in entries)


def _tensor(tensor: HostTensor) -> bytes:
    if tensor.dtype is not None and tensor.dtype not in DTYPES:
        raise InputError(f"Host code knows no dtype {tensor.dtype}. {nearest(tensor.dtype, DTYPES)}")
    if tensor.format not in FORMATS:
        raise InputError(f"Host code knows no format {tensor.format}. {nearest(tensor.format, FORMATS)}")
    kind = _numbers(-1 if tensor.dtype is None else DTYPES[tensor.dtype], FORMATS[tensor.format])
    if tensor.shape is None:
        return kind + _numbers(-1)
    if len(tensor.shape) > _MOST_AXES or any(length >= 2**63 for length in tensor.shape):
        raise InputError(f"Host code takes at most {_MOST_AXES} axes, each shorter than 2**63, not {tensor.shape}.")
    return kind + _numbers(len(tensor.shape), *tensor.shape)


def _attribute(kind: str, value: Any) -> bytes:
    item = kind.rpartition("_")[2]
    if value is None:
        return _text("absent")
    if kind == "string":
        return _text("one") + _text(value)
    if kind.startswith("list_list_"):
        return _text("lists") + _numbers(len(value)) + b"".join(_numbers(len(row)) + _items(item, row) for row in value)
    if kind.startswith("list_"):
        return _text("list") + _numbers(len(value)) + _items(item, value)
    return _text("one") + _items(item, [value])


def _items(item: str, values: Sequence[Any]) -> bytes:
    return _sized(struct.pack(f"={len(values)}{_ATTRIBUTE_ITEMS[item]}", *values))


def _numbers(*numbers: int) -> bytes:
    return struct.pack(f"={len(numbers)}q", *numbers)


def _text(text: str) -> bytes:
    return _sized(text.encode("utf-8", "surrogateescape"))


def _sized(content: bytes) -> bytes:
    return _numbers(len(content)) + content
