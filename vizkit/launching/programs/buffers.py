"""A program's memory as a launch gets it and leaves it."""

from dataclasses import dataclass

import numpy as np

from vizkit.analysis.arrays import true_runs
from vizkit.cpp.programs import unwritten
from vizkit.inputs.samples import POISON, Given
from vizkit.inputs.tensor_specs import Empty, TensorSpec
from vizkit.isa import Mark
from vizkit.trace import Tensor


@dataclass(eq=False)
class Buffer:
    """Bytes, and which of them are undefined."""

    data: np.ndarray
    undefined: np.ndarray

    @classmethod
    def fresh(cls, size: int) -> "Buffer":
        return cls(np.full(size, POISON, np.uint8), np.ones(size, bool))

    @classmethod
    def from_host(cls, address: int, data: np.ndarray) -> "Buffer":
        undefined = unwritten.unwritten(address, data)
        return cls(np.where(undefined, np.uint8(POISON), data), undefined)

    def for_host(self, address: int) -> np.ndarray:
        return np.where(self.undefined, unwritten.pattern(address, self.data.size), self.data)

    def part(self, start: int, size: int) -> "Buffer":
        """A view."""
        return Buffer(self.data[start : start + size], self.undefined[start : start + size])

    def assign(self, other: "Buffer") -> None:
        self.data[:], self.undefined[:] = other.data, other.undefined

    def as_argument(self, spec: TensorSpec) -> Empty | Given:
        if self.undefined.size and self.undefined.all():
            return Empty(spec)
        values = self.data.copy().view(spec.dtype.numpy).reshape(spec.stored_shape)
        values.flags.writeable = False
        return Given(spec, values, tuple(range(*run) for run in true_runs(self.undefined).tolist()))

    def take_results(self, tensor: Tensor) -> None:
        """From simulated GM, after the launch."""
        if tensor.final is not None:
            written = tensor.final.marks != Mark.FRESH
            self.data[written] = tensor.final.data[written]
            self.undefined[written] = tensor.final.marks[written] > Mark.DEFINED
