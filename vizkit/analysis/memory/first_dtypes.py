"""The type that a kernel takes each buffer to have."""

import numpy as np

from vizkit.trace import Recording
from vizkit.trace.columns import DTYPE_IDS


def first_dtypes(recording: Recording) -> dict[int, int]:
    """For each buffer that is used, the dtype of its first use, as an index into HIT_DTYPES."""
    first: dict[int, int] = {}
    rows, at = np.unique(recording.hits.buffer, return_index=True)
    first.update(zip(rows.tolist(), recording.hits.dtype[at].tolist(), strict=True))
    counts = np.diff(recording.first_operand)
    moving = recording.per_event([form.kind != "queue" for form in recording.forms], bool)
    used = np.flatnonzero(np.repeat(moving, counts))
    rows, at = np.unique(recording.operands.buffer[used], return_index=True)
    events = np.searchsorted(recording.first_operand, used[at], side="right") - 1
    for row, position, event in zip(rows.tolist(), used[at] - recording.first_operand[events], events, strict=True):
        first[row] = DTYPE_IDS[recording.form(event).operands[position].dtype.name]
    return first
