"""Ascend C as it is written."""

import tempfile
from pathlib import Path

import numpy as np

import vizkit
from vizkit.course.checker import Case, Exercise, distinct


def _clamping(total_len: int, core_len: int) -> Case:
    def run(source: str) -> vizkit.Trace:
        x, tiling = distinct(total_len), {"totalLen": total_len, "coreLen": core_len}
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "clamp.cpp").write_text(source, "utf-8")
            return vizkit.launch(
                vizkit.compile_kernel(Path(folder, "clamp.cpp")),
                {"x": x, "y": vizkit.empty(x.shape, x.dtype), "tiling": tiling},
                block_dim=4,
                chip=vizkit.Chip(cores=4, ub_bytes=256),
                expected={"y": np.minimum(x, 10)},
            )

    return Case(f"{total_len} floats, coreLen {core_len}", run)


EXERCISES = (
    Exercise(
        "cpp_tail",
        ("source",),
        [_clamping(27, 8), _clamping(19, 8), _clamping(32, 16)],
        (
            "Work out count by hand for block 3. What is 19 - 24 in a uint32_t, and which value does min then pick?",
            "Return before the subtraction if first >= data.totalLen.",
        ),
    ),
)
