"""What interleave_rope computes, in NumPy."""

import numpy as np


def interleave_rope(x: np.ndarray, cos: np.ndarray, sin: np.ndarray) -> np.ndarray:
    """Rotate the pairs (x[2k], x[2k + 1]) of each row. Pair k lands at positions k and 32 + k of y.

    The arithmetic is float32, and the sum is rounded once, to nearest-even.
    """
    wide = x.astype(np.float32)
    real, imag = wide[..., 0::2], wide[..., 1::2]
    with np.errstate(all="ignore"):  # infinities and NaNs are results like any other
        cos_terms = np.concatenate([real, imag], axis=-1) * cos.astype(np.float32)
        sin_terms = np.concatenate([-imag, real], axis=-1) * sin.astype(np.float32)
        return (cos_terms + sin_terms).astype(x.dtype)
