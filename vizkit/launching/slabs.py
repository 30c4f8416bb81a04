"""What an operator needs to work out its reference for only a part of the output."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from vizkit.asc import ceildiv
from vizkit.inputs.samples import Contents
from vizkit.isa import Memory


class Slab(NamedTuple):
    """The reference of these arrays is the flat output, as it lies in GM, from element `first` on."""

    first: int
    arrays: Mapping[str, np.ndarray]
    attributes: Mapping[str, Any] = {}  # in place of the job's


class Rows:
    """An input, of which only the rows that are asked for are made."""

    def __init__(self, contents: Contents) -> None:
        self.spec, self._memory = contents.spec, Memory(contents.spec.nbytes, contents)

    def take(self, rows: np.ndarray, width: int) -> np.ndarray:
        """`tensor.reshape(-1, width)[rows]`."""
        row_bytes = width * self.spec.dtype.itemsize
        flat = rows.ravel()
        for run in np.split(flat, np.flatnonzero(np.diff(flat) != 1) + 1) if rows.size else ():
            self._memory.fill(run.item(0) * row_bytes, (run.item(-1) + 1) * row_bytes)
        return self._memory.data.view(self.spec.dtype.numpy).reshape(-1, width)[rows]

    def whole(self) -> np.ndarray:
        return self._memory.whole().view(self.spec.dtype.numpy).reshape(self.spec.stored_shape)


def rows_under(span: range, width: int) -> np.ndarray:
    """The rows of this width in which some flat elements lie."""
    return np.arange(span.start // width, ceildiv(span.stop, width))
