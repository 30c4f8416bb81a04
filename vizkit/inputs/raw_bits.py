"""Floats that were saved as integers of the same width, because NumPy has no bfloat16."""

import ml_dtypes
import numpy as np

from vizkit.errors import InputError
from vizkit.machine import dtypes


def floats_from_bits(array: np.ndarray, dtype: dtypes.DType) -> np.ndarray:
    """The bfloat16 values whose bits `array` holds. An array that plainly holds numbers is returned as it is."""
    if not dtype.floating or array.dtype.kind not in "iu" or array.itemsize != dtype.itemsize:
        return array
    limits = ml_dtypes.finfo(dtype.numpy)
    largest_exact = 2 ** (limits.nmant + 1)  # as bits, integers up to here are vanishingly small values or NaN
    if not array.size or -largest_exact <= int(array.min()) <= int(array.max()) <= largest_exact:
        return array
    bits = array.astype(array.dtype.newbyteorder("="))
    has_small_numbers = np.any((bits > 0) & (bits <= largest_exact))
    if dtype is dtypes.bfloat16 and not has_small_numbers:
        return bits.view(dtype.numpy)
    raise InputError(
        f"it is {array.dtype.name}, which may hold numbers or the raw bits of {dtype.name}. "
        "Give numbers as float32, or raw bits as a .bin file."
    )
