"""Tiles, tails and the 32-byte rule."""

from typing import Any

import vizkit
from vizkit.course.checker import Case, Exercise, distinct

_TOY = vizkit.Chip(cores=1, ub_bytes=512)


def _doubling(total_len: int, dtype: str) -> Case:
    def run(kernel: Any) -> vizkit.Trace:
        x = distinct(total_len, dtype)
        arguments = {"x": x, "y": vizkit.empty(x.shape, x.dtype), "total_len": total_len, "tile_len": 16}
        return vizkit.launch(kernel, arguments, chip=_TOY, expected={"y": 2 * x})

    return Case(f"{total_len} {dtype}", run)


EXERCISES = (
    Exercise(
        "ragged_tail",
        ("double",),
        [_doubling(48, "float32"), _doubling(43, "float32"), _doubling(5, "float32"), _doubling(41, "float16")],
        (
            "data_copy moves whole data blocks of 32 bytes. Which copy takes a length in bytes?",
            "Use data_copy_pad both ways, with asc.DataCopyExtParams(1, count * x.dtype.sizeof()).",
        ),
    ),
)
