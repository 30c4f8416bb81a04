"""Integer arithmetic that tilers and kernels share."""

from collections.abc import Iterator

from vizkit.asc import ceildiv


def round_up(value: int, multiple: int) -> int:
    return ceildiv(value, multiple) * multiple


def split(total: int, piece: int) -> tuple[int, int]:
    """How many pieces `total` is cut into, and the length of the last."""
    count = ceildiv(total, piece)
    return count, total - (count - 1) * piece


def stride_through(start: int, stop: int, step: int) -> Iterator[int]:
    """C's `for (i = start; i < stop; i += step)`: unlike `range`, a step of 0 goes round for ever."""
    while start < stop:
        yield start
        start += step
