"""C++ types and functions as plain values, which outlast the file that they were read from."""

import math
from dataclasses import dataclass
from typing import Any

import ml_dtypes
import numpy as np


@dataclass(frozen=True)
class Field:
    """A number, or an array of numbers, at any depth of a struct."""

    name: str  # its path from the outermost struct, as in "parts[1].length"
    dtype: str  # NumPy's name; an enum has that of its underlying type
    offset: int  # in bytes
    shape: tuple[int, ...] = ()
    first_bit: int = 0  # of a bit-field, counted from the lowest bit of the byte at `offset`
    bit_count: int | None = None  # None unless it is a bit-field

    @property
    def numpy(self) -> np.dtype[Any]:
        return np.dtype(ml_dtypes.bfloat16 if self.dtype == "bfloat16" else self.dtype)

    @property
    def bits(self) -> range:
        """Those of the struct that it takes. The members of a union share theirs."""
        start = 8 * self.offset + self.first_bit
        return range(start, start + (self.bit_count or 8 * self.numpy.itemsize * math.prod(self.shape)))

    def read(self, struct: bytes | bytearray) -> Any:
        """Its value in a struct's bytes, as a Python number or nested lists of them."""
        if self.bit_count is None:
            values = np.ndarray(self.shape, self.numpy, struct, self.offset)
            if self.dtype == "float32":  # the shortest decimal that gives the same bits: 1e-06, not 9.99999997e-07
                values = values.astype(str).astype(float)
            return values.tolist()
        value = (int.from_bytes(struct, "little") >> self.bits.start) % 2**self.bit_count
        if self.numpy.kind == "i" and value >= 2 ** (self.bit_count - 1):
            value -= 2**self.bit_count
        return bool(value) if self.dtype == "bool" else value


@dataclass(frozen=True)
class Struct:
    """A struct, class or union, with its bases and inner structs flattened."""

    name: str  # qualified
    size: int
    fields: tuple[Field, ...]
    parts: frozenset[str]  # the names of its bases and inner structs
    only_numbers: bool  # False if it also holds something that `fields` cannot show, such as a pointer

    @property
    def field_names(self) -> list[str]:
        return [field.name for field in self.fields]

    def read(self, data: bytes | bytearray) -> dict[str, Any]:
        return {field.name: field.read(data) for field in self.fields}


@dataclass(frozen=True)
class Type:
    """A type, with typedefs, qualifiers and references seen through."""

    name: str  # for a pointer, that of what it points to
    is_pointer: bool = False
    struct: Struct | None = None  # the struct that it is, or points to


@dataclass(frozen=True)
class Parameter:
    name: str  # empty if it has none
    type: Type


@dataclass(frozen=True)
class Function:
    """A function that has code in the library. Each instance of a template is one."""

    name: str  # qualified, with any template arguments
    parameters: tuple[Parameter, ...]
    template_arguments: dict[str, Type | int | None]  # None for one that is neither a type nor a number
