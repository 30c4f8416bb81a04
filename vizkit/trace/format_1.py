"""Reading a file of format 1 as today's format."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vizkit.isa import Form, Mark
from vizkit.trace.stored_tensors import Load


def with_new_columns(load: Load, forms: Sequence[Form]) -> Load:
    form, value, mark = load("columns/form", np.int32), load("columns/value", np.int64), load("hits/mark", np.int8)
    is_run = np.array([each.kind == "scalar" for each in forms], bool)[form]
    is_flag = np.array([each.sync is not None for each in forms], bool)[form]
    new = {
        "columns/scalar": np.where(is_run | is_flag, 0, value),
        "columns/awaited": np.where(is_flag & (value != 0), np.arange(form.size) - value, -1),
        "runs/first_hit": value[is_run],
        "hits/writes": mark == 0,
        "hits/mark": np.where(mark == 0, Mark.DEFINED, mark),
        **{f"overhangs/{name}": np.empty(0) for name in ("event", "operand", "hit", "end")},
    }

    def load_new(name: str, dtype: Any) -> np.ndarray:
        return new[name].astype(dtype) if name in new else load(name, dtype)

    return load_new
