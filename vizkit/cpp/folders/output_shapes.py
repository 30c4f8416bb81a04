"""Outputs whose shape only the kernel knows. They are made at their largest, and it reports how much it used."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from vizkit.inputs.samples import Given, given
from vizkit.trace import Recording

OUTPUT_SHAPES = "output_shapes"  # a row for each such output: its rank, then its dimensions
_MOST_DIMENSIONS = 8
_RANK_BITS = 0xFF  # kernels set a flag above them


def blank_table(outputs: Sequence[str]) -> Given:
    return given(np.zeros((len(outputs), 1 + _MOST_DIMENSIONS), np.uint64))


def padded(expected: Mapping[str, Any], outputs: Sequence[str], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """A reference gives such an output at its true shape. That shape is then expected of the kernel too."""
    result = dict(expected)
    table = np.ma.masked_all((len(outputs), 1 + _MOST_DIMENSIONS), np.uint64)
    for row, name in enumerate(outputs):
        value = expected.get(name)
        if type(value) is np.ndarray and value.size <= (size := arguments[name].spec.size):
            result[name] = np.ma.masked_array(np.zeros(size, value.dtype), mask=True)
            result[name][: value.size] = value.reshape(-1)
            table[row, 1 : 1 + value.ndim] = value.shape
            result[OUTPUT_SHAPES] = table
    return result


def apply_reported(recording: Recording, outputs: Sequence[str]) -> None:
    """Tell each output how much of it counts."""
    for name, (rank, *dimensions) in zip(outputs, recording.tensors[OUTPUT_SHAPES].values().tolist(), strict=True):
        if rank and name in recording.tensors:
            shape = dimensions[: rank & _RANK_BITS]
            recording.tensors[name].used_len = used = int(np.prod(shape, dtype=object))
            recording.notes += (
                f"The kernel gives {name} the shape {shape}, so only its first {used:,} elements count.",
            )
