"""TGATHER's three forms in NumPy."""

import numpy as np


def by_mask(src: np.ndarray, pattern: str) -> np.ndarray:
    """The kept columns. The pattern's rightmost digit is column 0."""
    keep = np.array([digit == "1" for digit in reversed(pattern.removeprefix("P"))])
    return src[:, np.resize(keep, src.shape[1])]


def by_index(src: np.ndarray, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The looked-up values, and which indices were in range."""
    inside = (indices >= 0) & (indices < src.size)
    return src.ravel()[np.where(inside, indices, 0)], inside


def hits(src: np.ndarray, threshold: np.ndarray, mode: str) -> np.ndarray:
    """Which elements pass. A threshold's bits are a signed integer, converted by value to src's dtype."""
    limits = threshold.view(f"i{threshold.itemsize}").astype(src.dtype).reshape(-1, 1)
    return src > limits if mode == "GT" else src == limits


def by_comparison(passed: np.ndarray, dst: np.ndarray, offset: int) -> np.ndarray:
    """dst with each row's first hits, as flat positions, laid over its start."""
    result = dst.copy()
    for row, flags in enumerate(passed):
        positions = (offset + row * flags.size + np.flatnonzero(flags))[: dst.shape[1]]
        result[row, : positions.size] = positions.astype(dst.dtype)
    return result
