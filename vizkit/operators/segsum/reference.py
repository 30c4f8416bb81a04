"""What segsum computes, in NumPy."""

import numpy as np


def segsum(x: np.ndarray) -> np.ndarray:
    """y[..., i, j] = exp(x[..., j + 1] + ... + x[..., i]) where j <= i, and 0 above the diagonal.

    Sums are float32 for every dtype, and the result is rounded once.
    """
    size = x.shape[-1]
    wide = x.astype(np.float32)
    sums = np.zeros_like(wide)
    y = np.zeros((*x.shape, size), x.dtype)
    with np.errstate(all="ignore"):  # infinities and NaNs are results like any other
        for row in range(size):
            sums[..., :row] += wide[..., row, None]
            y[..., row, : row + 1] = np.exp(sums[..., : row + 1])
    return y
