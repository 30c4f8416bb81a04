"""An attribute's value in the type that the definition gives it, from whatever a user typed."""

import reprlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from vizkit.cpp.folders.definitions import AttributeDefinition
from vizkit.cpp.folders.ge_types import DTYPES
from vizkit.errors import InputError, RefusedInputError
from vizkit.inputs.dtype_text import parse_dtype
from vizkit.inputs.list_text import read_list
from vizkit.inputs.samples import numpy_view
from vizkit.inputs.value_text import read_scalar

_WANTED = {
    "int": "a whole number that fits in 64 bits",
    "float": "a number that fits in a float32",
    "bool": "true or false",
    "string": "text",
    "list_int": "a list of whole numbers, such as [1,2]",
    "list_float": "a list of numbers, such as [0.5,2]",
    "list_bool": "a list of truth values, such as [true,false]",
    "list_list_int": "a list of lists of whole numbers, such as [[1,2],[3,4]]",
}
_ZEROS = {"int": 0, "float": 0.0, "bool": False, "string": ""}
_FLOAT32_MAX = float(np.finfo(np.float32).max)


def typed_value(operator: str, attribute: AttributeDefinition, value: Any) -> Any:
    """An integer attribute such as `dst_type` also takes a dtype, and holds the number that `ge` gives it."""
    names_a_dtype = attribute.type == "int" and attribute.name.lower().endswith("type")
    try:
        return _as_type(attribute.type, value)
    except ValueError:
        if names_a_dtype:
            with suppress(InputError, KeyError):
                return DTYPES[value if isinstance(value, str) and value in DTYPES else parse_dtype(value).name]
        wanted = _WANTED[attribute.type] + (", or a dtype's name" if names_a_dtype else "")
        raise RefusedInputError(
            f"{operator}: the attribute {attribute.name} must be {wanted}, got {reprlib.repr(value)}."
        ) from None


def zero_of(attribute: AttributeDefinition) -> Any:
    return _ZEROS.get(attribute.type, [])


def _as_type(kind: str, value: Any) -> Any:
    """ValueError if it is no such value."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        value = numpy_view(value).tolist()
    if kind.startswith("list_"):
        return [_as_type(kind.removeprefix("list_"), each) for each in _entries(value)]
    if kind == "string":
        if isinstance(value, str) and "\0" not in value:
            return value
        raise ValueError(value)
    if isinstance(value, str):
        value = read_scalar(value.strip())
    if not isinstance(value, int | float):
        raise ValueError(value)
    if kind == "bool" and value in (0, 1):
        return bool(value)
    if kind == "int" and -(2**63) <= value < 2**63 and value == int(value):
        return int(value)
    if kind == "float" and not _FLOAT32_MAX * (1 + 2**-25) < abs(value) < np.inf:
        return float(value)
    raise ValueError(value)


def _entries(value: Any) -> Iterable[Any]:
    if isinstance(value, str):
        return read_list(value)
    if isinstance(value, Mapping | set | bytes):
        raise ValueError(value)
    return value if isinstance(value, Iterable) else [value]
