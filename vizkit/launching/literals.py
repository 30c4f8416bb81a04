"""Values as Python source, for a call that a user can paste."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from vizkit.machine import dtypes

_MOST_SPELT_OUT = 64


def literal(value: Any) -> str | None:
    """None for a value that is too large to spell out, or that has no spelling."""
    if isinstance(value, np.ndarray):
        spelt_out = 0 < value.size <= _MOST_SPELT_OUT and np.isfinite(value).all()
        return f"np.array({value.tolist()}, {value.dtype.name!r})" if spelt_out else None
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, dtypes.DType):
        return f"vizkit.asc.{value.name}"
    if isinstance(value, np.generic):
        return literal(value.item())
    if isinstance(value, Mapping):
        entries = [f"{key!r}: {text}" for key, each in value.items() if (text := literal(each))]
        return f"{{{', '.join(entries)}}}" if len(entries) == len(value) else None
    if isinstance(value, list | tuple):
        items = [text for each in value if (text := literal(each))]
        return f"[{', '.join(items)}]" if len(items) == len(value) else None
    return repr(value) if value is None or isinstance(value, str | int | float | bytes) else None
