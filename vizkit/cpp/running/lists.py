"""A list of tensors behind one pointer, which is how an operator gets a dynamic input or output."""

import ctypes
from collections.abc import Mapping, Sequence
from typing import Any

from vizkit.errors import InputError

_NO_SHAPE = 0xFFFFFFFF  # holds the place of a scalar's dimensions


def spread(arguments: Mapping[str, Any], pointers: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The members of each argument that is a list, as tensors of their own: x_0, x_1 and so on."""
    lists = {
        name: {f"{name}_{at}": member for at, member in enumerate(arguments[name])}
        for name in pointers
        if isinstance(arguments.get(name), list | tuple)
    }
    for name, members in lists.items():
        if not members:
            raise InputError(f"{name} is an empty list. Give it a tensor, or None for a null pointer.")
        if taken := members.keys() & arguments.keys():
            raise InputError(f"The list {name} would name a member {min(taken)}, as another argument is named.")
    return lists


def table(shapes: Sequence[Sequence[int]], addresses: Sequence[int]) -> ctypes.Array[ctypes.c_uint64]:
    """The addresses' offset in bytes; each member's index, rank and dimensions; then the addresses."""
    described = [word for at, shape in enumerate(shapes) for word in (at << 32 | len(shape), *(shape or [_NO_SHAPE]))]
    words = [8 * (1 + len(described)), *described, *addresses]
    return (ctypes.c_uint64 * len(words))(*words)
