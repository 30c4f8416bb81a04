"""What ScaleRows should give, in NumPy."""

import numpy as np

__golden__ = {"kernel": {"scale_rows": "scale_rows_golden"}}


def scale_rows_golden(x, peak=1.0, **kwargs):
    values = np.atleast_1d(x).astype(np.float64)
    largest = np.abs(values).max(axis=-1, keepdims=True, initial=0)
    scaled = peak * values / np.where(largest > 0, largest, 1)
    return scaled.astype(x.dtype).reshape(x.shape)
