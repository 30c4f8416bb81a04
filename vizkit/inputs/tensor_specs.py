"""Tensors described by shape and dtype alone."""

import math
from dataclasses import dataclass
from typing import Any

from vizkit.errors import InputError
from vizkit.inputs.dtype_text import parse_dtype
from vizkit.inputs.shape_text import parse_shape
from vizkit.machine import dtypes


@dataclass(frozen=True, init=False)
class TensorSpec:
    """A shape and a dtype. As an argument of a run it stands for seeded sample data."""

    shape: tuple[int, ...]
    dtype: dtypes.DType

    def __init__(self, shape: Any, dtype: Any) -> None:
        object.__setattr__(self, "shape", parse_shape(shape))
        object.__setattr__(self, "dtype", parse_dtype(dtype))
        if self.dtype.per_item > 1 and (not self.shape or self.shape[-1] % self.dtype.per_item):
            raise InputError(f"{self} packs two values to a byte, so its last dimension must be even.")

    @property
    def stored_shape(self) -> tuple[int, ...]:
        """The shape of the NumPy array that holds it: 4-bit values go two to a byte."""
        if self.dtype.per_item == 1:
            return self.shape
        return (*self.shape[:-1], self.shape[-1] // self.dtype.per_item)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def nbytes(self) -> int:
        return math.prod(self.stored_shape) * self.dtype.itemsize

    def __str__(self) -> str:
        return f"{self.dtype.name}[{', '.join(map(str, self.shape))}]"


@dataclass(frozen=True)
class Empty:
    """GM that nothing has written."""

    spec: TensorSpec


class EmptyAtLargest(Empty):
    """An output whose true shape the kernel decides."""


def empty(shape: Any, dtype: Any) -> Empty:
    """An output for `launch`: GM whose bytes are undefined until the kernel writes them."""
    return Empty(TensorSpec(shape, dtype))
