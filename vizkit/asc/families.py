"""The signatures that whole families of vector instructions share.

The argument after the operands is `count`, or in the repeat form `mask`.
"""

from collections.abc import Callable
from typing import Any, Protocol

from vizkit.asc.modes import MaskArgument, counted, repeated
from vizkit.asc.params import BinaryRepeatParams, UnaryRepeatParams
from vizkit.asc.tensors import LocalTensor, common_dtype, require_ub
from vizkit.errors import InputError
from vizkit.isa import Call, Form
from vizkit.isa.addressing import Extent
from vizkit.sim.core import Core
from vizkit.sim.running import current

_FORMS = "Give `count`, or `mask, repeat_times, repeat_params`."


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


def one_dtype(call: str, *tensors: LocalTensor) -> tuple[str, ...]:
    return (common_dtype(call, *tensors),)


def one_dtype_twice(call: str, *tensors: LocalTensor) -> tuple[str, ...]:
    """For instructions whose call names the destination's dtype and the sources'."""
    return one_dtype(call, *tensors) * 2


def may_widen(call: str, dst: LocalTensor, *sources: LocalTensor) -> tuple[str, ...]:
    names = dst.dtype.name, common_dtype(call, *sources)
    return names if names == ("float32", "float16") else one_dtype_twice(call, dst, *sources)


def form_of(core: Core, call: Call) -> Form:
    return core.recorder.forms[core.recorder.form_row(call)]


def named(function: Any, call: str, doc: str) -> Instruction:
    function.__name__ = function.__qualname__ = call
    function.__doc__ = doc
    return function


def binary(call: str, name: str, meaning: str, dtypes: Callable[..., tuple[str, ...]] = one_dtype) -> Instruction:
    def instruction(
        dst: LocalTensor,
        src0: LocalTensor,
        src1: LocalTensor,
        count: MaskArgument = None,
        repeat_times: int | None = None,
        repeat_params: BinaryRepeatParams | None = None,
        is_set_mask: bool = True,
        *,
        mask: MaskArgument = None,
    ) -> None:
        core = current()
        require_ub(call, dst, src0, src1)
        extent = binary_extent(core, call, count if mask is None else mask, repeat_times, repeat_params, is_set_mask)
        core.issue((name, *dtypes(call, dst, src0, src1), extent), (dst, src0, src1))

    return named(instruction, call, f"{name}: {meaning}. {_FORMS}")


def with_scalar(
    call: str, name: str, meaning: str, dtypes: Callable[..., tuple[str, ...]] = one_dtype, options: Call = ()
) -> Instruction:
    def instruction(
        dst: LocalTensor,
        src: LocalTensor,
        scalar: float,
        count: MaskArgument = None,
        repeat_times: int | None = None,
        repeat_params: UnaryRepeatParams | None = None,
        is_set_mask: bool = True,
        *,
        mask: MaskArgument = None,
    ) -> None:
        core = current()
        require_ub(call, dst, src)
        if repeat_params is None and isinstance(repeat_times, bool):  # `count, is_set_mask`
            is_set_mask = repeat_times
            repeat_times = None
        # The mask register stands in for the count, except on a 950, whose count forms never read it.
        if repeat_times is None and not is_set_mask and core.recorder.family != "950":
            repeat_times, repeat_params = 1, UnaryRepeatParams()
        extent = unary_extent(core, call, count if mask is None else mask, repeat_times, repeat_params, is_set_mask)
        core.issue((name, *dtypes(call, dst, src), extent, *options), (dst, src), scalar)

    return named(instruction, call, f"{name}: {meaning}. {_FORMS}")


def unary(call: str, name: str, meaning: str) -> Instruction:
    def instruction(
        dst: LocalTensor,
        src: LocalTensor,
        count: MaskArgument = None,
        repeat_times: int | None = None,
        repeat_params: UnaryRepeatParams | None = None,
        is_set_mask: bool = True,
        *,
        mask: MaskArgument = None,
    ) -> None:
        core = current()
        require_ub(call, dst, src)
        extent = unary_extent(core, call, count if mask is None else mask, repeat_times, repeat_params, is_set_mask)
        core.issue((name, common_dtype(call, dst, src), extent), (dst, src))

    return named(instruction, call, f"{name}: {meaning}. {_FORMS}")
