"""What scatter_pa_cache is documented to compute, in NumPy."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np


class Run(NamedTuple):
    """Rows of one head that go to consecutive slots. Those of a mean go to one."""

    batch: int
    head: int
    part: str  # "kept" in alibi mode; "prefix", "mean" or "suffix" in rope mode
    rows: range
    slots: range


def runs(key_shape: tuple[int, ...], indices: Mapping[str, np.ndarray]) -> Iterator[Run]:
    """What a key of 4 axes writes, in order. Rows and slots may be out of range."""
    batches, padded_len, heads, _ = key_shape
    for unit, (batch, head) in enumerate(np.ndindex(batches, heads)):
        slot, window = (int(indices[name].flat[unit]) for name in ("slot_mapping", "compress_lens"))
        length = int(indices["seq_lens"].flat[batch])
        if "compress_seq_offset" in indices:
            offset = int(indices["compress_seq_offset"].flat[unit])
            parts = [
                ("prefix", 0, min(offset, padded_len), slot),
                ("mean", offset, min(window, padded_len - offset), slot + offset),
                ("suffix", offset + window, min(length - window - offset, padded_len), slot + offset + 1),
            ]
        else:
            missing = max(window - length, 0)  # rows from before the sequence began leave their slots alone
            parts = [("kept", length - window + missing, min(window, padded_len) - missing, slot + missing)]
        for part, row, count, first in parts:
            if count > 0:
                slots = range(first, first + (1 if part == "mean" else count))
                yield Run(batch, head, part, range(row, row + count), slots)


def scatter_pa_cache(key: np.ndarray, key_cache: np.ndarray, **indices: np.ndarray) -> np.ndarray:
    """The cache afterwards. A row is dropped if its slot or its source does not exist. Of two writes the later wins."""
    result = key_cache.copy()
    cache = result.reshape(-1, *result.shape[2:])
    if key.ndim == 3:
        for token, slot in enumerate(indices["slot_mapping"].tolist()):
            if 0 <= slot < len(cache):
                cache[slot] = key[token]
        return result
    for run in runs(key.shape, indices):
        rows = key[run.batch, :, run.head]
        for row, slot in zip(run.rows, run.slots, strict=False):
            if 0 <= slot < len(cache) and 0 <= row < len(rows):
                cache[slot] = _mean(rows[row : run.rows.stop]) if run.part == "mean" else rows[row]
    return result


def _mean(rows: np.ndarray) -> np.ndarray:
    """Summed from zero in 32 bits, in order. Integer sums wrap, and their quotient is cut towards zero."""
    if rows.dtype.kind in "iu":
        total = rows.sum(axis=0, dtype=f"{rows.dtype.kind}4").astype(np.int64)
        return (np.sign(total) * (np.abs(total) // len(rows))).astype(rows.dtype)
    with np.errstate(all="ignore"):  # infinities and NaNs are results like any other
        total = sum(rows.astype(np.float32), np.zeros(rows.shape[1], np.float32))
        return (total / np.float32(len(rows))).astype(rows.dtype)
