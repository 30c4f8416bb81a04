"""What a kernel can ask of the core and the launch, and the scalar unit's helpers."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from vizkit.asc.enums import RoundMode, member
from vizkit.errors import InputError
from vizkit.isa.layout import DATA_BLOCK
from vizkit.isa.rounding import convert
from vizkit.machine.dtypes import DType, bfloat16, float32, uint8
from vizkit.sim.pointers import GlobalAddress
from vizkit.sim.printing import kernel_print
from vizkit.sim.running import current
from vizkit.sim.scalars import origin_of, traced


def _workspace(call: str, workspace: object) -> GlobalAddress:
    if not isinstance(workspace, GlobalAddress):
        raise InputError(
            f"{call} needs a workspace. Give the kernel a parameter called workspace, "
            "and pass vizkit.empty((nbytes,), 'uint8') for it."
        )
    return workspace


def set_sys_workspace(workspace: GlobalAddress) -> None:
    current().workspace = _workspace("set_sys_workspace", workspace)


def get_sys_workspace() -> GlobalAddress:
    """The tensor argument that is called workspace, unless set_sys_workspace has named another."""
    return _workspace("get_sys_workspace", current().workspace).reinterpret_cast(uint8)


def get_user_workspace(workspace: GlobalAddress) -> GlobalAddress:
    """The system workspace, which stands for the user's part. The argument counts only in a launch that has none."""
    return _workspace("get_user_workspace", current().workspace or workspace)


def ascend_is_aiv() -> bool:
    return current().kind.name == "vector"


def ascend_is_aic() -> bool:
    return current().kind.name == "cube"


def get_sub_block_idx() -> int:
    """In a launch of vector cores alone, a block is one core, and this is 0."""
    return current().identity.sub_block


def get_sub_block_num() -> int:
    """How many cores of this one's kind each block has."""
    core = current()
    return core.recorder.kernel_type.core_kinds.count(core.kind.name)


def get_task_ratio() -> int:
    return get_sub_block_num()


def get_data_block_size_in_bytes() -> int:
    return DATA_BLOCK


def printf(desc: str, *params: object) -> None:
    """C's printf, to standard output. A launch shows its first 1 MiB."""
    python_style = re.sub(r"%%|(%[-+ #0-9.]*)(?:hh|ll|[hlz])?([a-zA-Z])", _conversion, desc)
    try:
        text = python_style % params
    except (TypeError, ValueError) as error:
        raise InputError(f"printf cannot fill {desc!r} with {len(params)} values: {error}.") from None
    kernel_print(text)


def _conversion(match: re.Match[str]) -> str:
    return match[0] if match[1] is None else match[1] + ("#x" if match[2] == "p" else match[2])


def static_assert(test: bool, message: str | None = None) -> None:
    if not test:
        raise InputError(f"static_assert failed{f': {message}' if message else ''}.")


def number(value: float, dtype: DType) -> Any:
    """The value as that type holds it, as C++'s static_cast gives it."""
    return traced(dtype.from_bits(dtype.to_bits(value)), origin_of(value))


def to_float(value: float) -> float:
    return number(value, float32)


def to_bfloat16(value: float) -> float:
    return number(value, bfloat16)


def scalar_cast(value_in: float, dtype: DType, round_mode: RoundMode) -> Any:
    """A float32 as another type, rounded as Cast would."""
    mode = member("scalar_cast", RoundMode, round_mode)
    result = convert(np.array([value_in], np.float32), float32, dtype, mode)[0]
    return traced(float(result) if dtype.floating else int(result), origin_of(value_in))


class array:
    """A C array on the scalar unit's stack: `array(dtype, length, fill_value)` or `array(dtype, values)`."""

    def __init__(self, dtype: DType, length_or_values: int | Sequence[float], fill_value: float = 0) -> None:
        values = length_or_values if isinstance(length_or_values, Sequence) else [fill_value] * length_or_values
        self.dtype, self._values = dtype, [number(value, dtype) for value in values]

    def __len__(self) -> int:
        return len(self._values)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._values)

    def __getitem__(self, index: int) -> Any:
        return self._values[self._inside(index)]

    def __setitem__(self, index: int, value: float) -> None:
        self._values[self._inside(index)] = number(value, self.dtype)

    def _inside(self, index: int) -> int:
        if not 0 <= index < len(self):
            raise IndexError(f"index {index} is outside this asc.array of {len(self)}")
        return index
