"""The registers that change what later instructions do: the mask, atomics and the pad value."""

from collections.abc import Sequence
from typing import Any

from vizkit.asc.enums import MaskMode, TPosition
from vizkit.hardware.dtypes import DType, float16
from vizkit.hardware.errors import InputError
from vizkit.isa.addressing import Extent, Mask, Strides
from vizkit.sim.core import FULL_MASK, Core
from vizkit.sim.running import current

MaskArgument = int | Sequence[int] | None


def set_pad_value(padding_value: float, pos: TPosition = TPosition.MAX) -> None:
    """What data_copy_pad's left and right padding holds when is_pad is False."""
    core = current()
    core.signal(("SetPadValue", ("padding_value", str(padding_value))))
    core.modes.pad_value = padding_value


def set_deq_scale(scale: float, offset: int | None = None, sign_mode: bool | None = None) -> None:
    """The float16 by which a cast from int32 to float16 multiplies."""
    if offset is not None or sign_mode is not None:
        raise InputError("vizkit models only set_deq_scale(scale). The longer forms serve cast_deq, which it lacks.")
    core, bits = current(), float16.to_bits(scale)
    core.signal(("SetDeqScale", ("scale", str(float16.from_bits(bits)))))
    core.modes.deq_bits = bits


def set_mask_count() -> None:
    """From now on a mask is the total number of elements, and repeat_times is ignored."""
    core = current()
    core.modes.counter, core.modes.counter_event = True, core.signal(("SetMaskCount",))


def set_mask_norm() -> None:
    core = current()
    core.signal(("SetMaskNorm",))
    core.modes.counter = False


def reset_mask() -> None:
    core = current()
    core.signal(("ResetMask",))
    core.modes.mask = FULL_MASK


def set_vector_mask(
    length: int | None = None,
    *rest: Any,
    mask_high: int = 0,
    mask_low: int | None = None,
    dtype: DType | None = None,
    mode: MaskMode = MaskMode.NORMAL,
) -> None:
    """`(length, dtype, mode)` or `(mask_high, mask_low, dtype, mode)`: the mask for calls with is_set_mask=False."""
    if length is not None and rest and not isinstance(rest[0], DType):
        mask_high, mask_low = length, rest[0]
    core = current()
    core.modes.mask = as_mask("set_vector_mask", length if mask_low is None else (mask_low, mask_high))
    core.signal(("SetVectorMask", ("mask", core.modes.mask)))


def _set_atomic(operation: str, dtype: DType) -> None:
    core = current()
    core.modes.atomic = operation, dtype.name
    core.modes.atomic_event = core.signal((f"SetAtomic{operation.title()}", ("dtype", dtype.name)))


def set_atomic_add(dtype: DType) -> None:
    """Every later copy from UB to GM adds to what is there, until set_atomic_none."""
    _set_atomic("add", dtype)


def set_atomic_max(dtype: DType) -> None:
    _set_atomic("max", dtype)


def set_atomic_min(dtype: DType) -> None:
    _set_atomic("min", dtype)


def set_atomic_none() -> None:
    core = current()
    core.signal(("SetAtomicNone",))
    core.modes.atomic = None


def as_mask(call: str, mask: MaskArgument) -> Mask:
    if mask is None:
        raise InputError(f"{call} needs a count, or a mask with repeat_times and the strides.")
    if not isinstance(mask, Sequence):
        return mask
    if not 1 <= len(mask) <= 2:
        raise InputError(f"{call}: a bitwise mask is one or two 64-bit words, lowest lanes first, not {len(mask)}.")
    return mask[0], mask[1] if len(mask) == 2 else 0


def counted(core: Core, call: str, count: MaskArgument) -> int:
    """The extent of a count form, which leaves the mask in normal mode with every lane on."""
    if count is None or isinstance(count, list | tuple):
        raise InputError(f"{call} needs a count, or a mask with repeat_times and the strides.")
    core.modes.counter, core.modes.mask = False, FULL_MASK
    return count  # type: ignore[return-value]


def repeated(
    core: Core, call: str, mask: MaskArgument, repeat_times: int, strides: tuple[Strides, ...], is_set_mask: bool
) -> Extent:
    """The extent of a repeat form."""
    if is_set_mask:
        core.modes.mask = as_mask(call, mask)
    return core.modes.counter, core.modes.mask, repeat_times, strides
