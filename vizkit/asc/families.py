"""What families of vector instructions share: how their arguments become a call.

The argument after the operands is `count`, or in the repeat form `mask`.
"""

from typing import Any, Protocol

from vizkit.asc.modes import MaskArgument, counted, repeated
from vizkit.asc.params import BinaryRepeatParams, UnaryRepeatParams
from vizkit.asc.tensors import LocalTensor, common_dtype
from vizkit.errors import InputError
from vizkit.isa import Call, Form
from vizkit.isa.addressing import Extent
from vizkit.sim.core import Core


class Instruction(Protocol):
    __name__: str

    def __call__(self, *args: Any, **kwargs: Any) -> None: ...


def binary_extent(
    core: Core, call: str, mask: MaskArgument, repeat_times: int | None, params: object, is_set_mask: bool
) -> Extent:
    if repeat_times is None or (params is None and isinstance(repeat_times, bool)):  # `count, is_set_mask`
        return counted(core, call, mask)
    if not isinstance(params, BinaryRepeatParams):
        raise InputError(f"The repeat form of {call} needs BinaryRepeatParams after repeat_times.")
    strides = (
        (params.dst_blk_stride, params.dst_rep_stride),
        (params.src0_blk_stride, params.src0_rep_stride),
        (params.src1_blk_stride, params.src1_rep_stride),
    )
    return repeated(core, call, mask, repeat_times, strides, is_set_mask)


def unary_extent(
    core: Core, call: str, mask: MaskArgument, repeat_times: int | None, params: object, is_set_mask: bool
) -> Extent:
    if repeat_times is None:
        return counted(core, call, mask)
    if not isinstance(params, UnaryRepeatParams):
        raise InputError(f"The repeat form of {call} needs UnaryRepeatParams after repeat_times.")
    strides = (params.dst_blk_stride, params.dst_rep_stride), (params.src_blk_stride, params.src_rep_stride)
    return repeated(core, call, mask, repeat_times, strides, is_set_mask)


def scalar_extent(
    core: Core, call: str, mask: MaskArgument, repeat_times: int | None, params: object, is_set_mask: bool
) -> Extent:
    """Of an instruction with one source and a scalar."""
    if params is None and isinstance(repeat_times, bool):  # `count, is_set_mask`
        is_set_mask = repeat_times
        repeat_times = None
    # The mask register stands in for the count, except on a 950, whose count forms never read it.
    if repeat_times is None and not is_set_mask and core.recorder.family != "950":
        repeat_times, params = 1, UnaryRepeatParams()
    return unary_extent(core, call, mask, repeat_times, params, is_set_mask)


def if_given(tensor: LocalTensor | None) -> tuple[LocalTensor, ...]:
    return () if tensor is None else (tensor,)


def require_dtype(call: str, parameter: str, tensor: LocalTensor | None, dtype: str) -> None:
    if tensor is not None and tensor.dtype.name != dtype:
        raise InputError(
            f"{call} takes a {dtype} tensor as {parameter}, not {tensor.dtype}. Use reinterpret_cast(asc.{dtype})."
        )


def require_struct(call: str, parameter: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise InputError(f"{call} takes an asc.{kind.__name__} as {parameter}, and was given a {type(value).__name__}.")


def one_dtype_twice(call: str, *tensors: LocalTensor) -> tuple[str, ...]:
    """For instructions whose call names the destination's dtype and the sources'."""
    return (common_dtype(call, *tensors),) * 2


def may_widen(call: str, dst: LocalTensor, *sources: LocalTensor) -> tuple[str, ...]:
    names = dst.dtype.name, common_dtype(call, *sources)
    return names if names == ("float32", "float16") else one_dtype_twice(call, dst, *sources)


def form_of(core: Core, call: Call) -> Form:
    return core.recorder.forms[core.recorder.form_row(call)]


def named(function: Any, call: str, doc: str) -> Instruction:
    function.__name__ = function.__qualname__ = call
    function.__doc__ = doc
    return function
