"""The signatures that whole families of vector instructions share.

The argument after the operands is `count`, or in the repeat form `mask`.
"""

from typing import Any, Protocol

from vizkit.asc.modes import MaskArgument, counted, repeated
from vizkit.asc.params import BinaryRepeatParams, UnaryRepeatParams
from vizkit.asc.tensors import LocalTensor, common_dtype, require_ub
from vizkit.hardware.errors import InputError
from vizkit.isa.addressing import Extent
from vizkit.sim.core import Core
from vizkit.sim.running import current


class Instruction(Protocol):
    __name__: str

    def __call__(self, *args: Any, **kwargs: Any) -> None: ...


def binary_extent(
    core: Core, call: str, mask: MaskArgument, repeat_times: int | None, params: object, is_set_mask: bool
) -> Extent:
    if repeat_times is None:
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


def _named(function: Any, call: str, name: str, meaning: str) -> Instruction:
    function.__name__ = function.__qualname__ = call
    function.__doc__ = f"{name}: {meaning}. Give `count`, or `mask, repeat_times, repeat_params`."
    return function


def binary(call: str, name: str, meaning: str) -> Instruction:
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
        core.issue((name, common_dtype(call, dst, src0, src1), extent), (dst, src0, src1))

    return _named(instruction, call, name, meaning)


def with_scalar(call: str, name: str, meaning: str) -> Instruction:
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
        extent = unary_extent(core, call, count if mask is None else mask, repeat_times, repeat_params, is_set_mask)
        core.issue((name, common_dtype(call, dst, src), extent), (dst, src), scalar)

    return _named(instruction, call, name, meaning)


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

    return _named(instruction, call, name, meaning)
