"""The many ways in which people spell an element type."""

import re
from typing import Any

import numpy as np

from vizkit.errors import InputError, nearest
from vizkit.inputs.value_text import plain_text
from vizkit.machine.dtypes import COMPUTED, DTYPES, DType

_DECORATION = re.compile(r"^(?:(?:torch|np|numpy|tf|ml_dtypes|asc)\.|(?:ge|op|datatype|ascendc)::|dt_|acl_?)+|_t$")
_SHORT = re.compile(r"(fp|f|bf|i|s|u)(\d+)")
_LONG = {"fp": "float", "f": "float", "bf": "bfloat", "i": "int", "s": "int", "u": "uint"}
_ALIASES = {
    "float": "float32",
    "half": "float16",
    "int": "int32",
    "long": "int64",
    "short": "int16",
    "bool_": "bool",
    "fp8_e4m3fn": "float8_e4m3fn",
    "fp8_e5m2": "float8_e5m2",
    "fp4x2_e2m1": "float4_e2m1",
    "fp4x2_e1m2": "float4_e1m2",
}
_NOT_SIMULATED = {"double", "float64", "complex32", "complex64", "complex128", "int4", "uint4"}


def parse_dtype(value: Any) -> DType:
    """The element type meant by a name, or by a NumPy or torch dtype. `float` and `int` are 32 bits, as in C++."""
    if isinstance(value, DType):
        return value
    text = value.__name__ if isinstance(value, type) else value.name if isinstance(value, np.dtype) else str(value)
    name = _DECORATION.sub("", plain_text(text))
    if short := _SHORT.fullmatch(name):
        name = _LONG[short[1]] + short[2]
    name = _ALIASES.get(name, name)
    if name in DTYPES:
        return DTYPES[name]
    if name in _NOT_SIMULATED:
        raise InputError(f"dtype {text} is not simulated. Convert the data first, for example with .astype('float32').")
    if re.fullmatch(r"b(8|16|32|64)", name):
        same = [each.name for each in COMPUTED if each.itemsize * 8 == int(name[1:])]
        raise InputError(f"{text} gives a width, not a dtype. Choose from: {', '.join(same)}.")
    raise InputError(f"Unknown dtype {text[:80]!r}. {nearest(name, DTYPES)}")
