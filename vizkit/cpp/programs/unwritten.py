"""Host memory has no marks, so what nothing has written there holds a pattern, by which a copy knows it."""

import numpy as np

WORD = 0x7FD8_FFC7_7FB6_FFA5  # NaNs as float32, float16 and bfloat16
_BYTES = np.array([WORD], "<u8").view(np.uint8)
_TELLING = 4  # fewer bytes than this may equal the pattern by chance


def pattern(address: int, size: int) -> np.ndarray:
    """The bytes of unwritten memory at a host address."""
    first = address % _BYTES.size
    return np.tile(_BYTES, size // _BYTES.size + 2)[first : first + size]


def unwritten(address: int, data: np.ndarray) -> np.ndarray:
    """Which bytes still hold the pattern. They are judged in aligned groups of four."""
    before, after = address % _TELLING, -(address + data.size) % _TELLING
    same = np.pad(data == pattern(address, data.size), (before, after), constant_values=True)
    groups = np.asarray(same.reshape(-1, _TELLING).all(axis=1))
    # A short group at either end counts only beside another.
    if before and groups.size:
        groups[0] &= groups.size > 1 and groups[1]
    if after and groups.size:
        groups[-1] &= groups.size > 1 and groups[-2]
    return groups.repeat(_TELLING)[before : before + data.size]
