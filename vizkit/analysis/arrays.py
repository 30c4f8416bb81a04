"""NumPy idioms that the analyses share."""

from collections.abc import Iterator

import numpy as np


def ranges(starts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """arange(start, start + count) for each pair, end to end."""
    return np.repeat(starts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def uncovered_starts(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """For ranges sorted by `low`, where each leaves those before it behind. That is `high` or more if it never does."""
    return np.concatenate([low[:1], np.maximum(low[1:], np.maximum.accumulate(high)[:-1])])


def groups(rows: np.ndarray, *keys: np.ndarray) -> Iterator[np.ndarray]:
    """The rows that share each combination of keys, in order of first appearance. Keys have a value for each row."""
    if rows.size:
        order = np.lexsort(keys)
        changes = np.any([np.diff(key[order].astype(np.int64)) != 0 for key in keys], axis=0)
        for part in sorted(np.split(order, np.flatnonzero(changes) + 1), key=lambda part: part[0]):
            yield rows[part]


def true_runs(mask: np.ndarray) -> np.ndarray:
    """A row [start, end) for each run of true elements."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
