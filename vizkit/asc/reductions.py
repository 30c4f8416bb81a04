"""Sums, maxima and minima: of everything, of each repeat, of each data block, or of each pair."""

from collections.abc import Callable
from contextlib import nullcontext

from vizkit.asc.enums import ReduceOrder, member
from vizkit.asc.families import Instruction, form_of, named
from vizkit.asc.groups import grouped, order_pipes
from vizkit.asc.modes import MaskArgument, counted, repeated
from vizkit.asc.tensors import LocalTensor, common_dtype, require_ub
from vizkit.isa.addressing import Extent
from vizkit.isa.reduce import ReduceForm, uses_scratch
from vizkit.sim.running import current

_VALUE = ReduceOrder.ORDER_ONLY_VALUE


def _to_one(call: str, name: str, meaning: str) -> Instruction:
    def instruction(
        dst: LocalTensor,
        src: LocalTensor,
        shared_tmp_buffer: LocalTensor,
        count: MaskArgument = None,
        repeat_time: int | None = None,
        src_rep_stride: int | None = None,
        cal_index: bool = False,
        *,
        mask: MaskArgument = None,
    ) -> None:
        core, lanes, scratch = current(), count if mask is None else mask, shared_tmp_buffer
        require_ub(call, dst, src, scratch)
        extent: Extent
        if src_rep_stride is None:  # `count, cal_index`
            extent, cal_index = counted(core, call, lanes), cal_index or bool(repeat_time)
        else:
            extent = repeated(core, call, lanes, repeat_time or 0, ((1, src_rep_stride),), True)
        family, with_index = core.recorder.family, bool(cal_index) and name != "ReduceSum"
        places = (dst, src, scratch) if uses_scratch(name, family, extent) else (dst, src)
        shared = dst.address - scratch.address if len(places) == 3 and dst.row == scratch.row else None
        whole = name, common_dtype(call, dst, src), extent, with_index, shared
        form = form_of(core, whole)
        via_scalar = isinstance(form, ReduceForm) and form.via_scalar
        with grouped(name) if via_scalar else nullcontext():
            core.issue(whole, places)
            if via_scalar:  # the scalar unit waits for the result, stores it, and lets V and MTE3 go on
                order_pipes(core, "V_S", "S_V", "S_MTE3")

    return named(instruction, call, f"{name}: {meaning}. Give `count`, or `mask, repeat_time, src_rep_stride`.")


def _within_repeats(
    call: str,
    dst: LocalTensor,
    src: LocalTensor,
    mask: MaskArgument,
    repeat_time: int,
    strides: tuple[int, int, int],
    is_set_mask: bool,
    order: ReduceOrder = _VALUE,
) -> None:
    core, name = current(), call.title().replace("_", "")
    require_ub(call, dst, src)
    extent = repeated(core, call, mask, repeat_time, (strides[1:],), is_set_mask)
    core.issue((name, common_dtype(call, dst, src), extent, strides[0], member(call, ReduceOrder, order)), (dst, src))


def whole_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    mask: MaskArgument,
    repeat_time: int,
    dst_rep_stride: int,
    src_blk_stride: int,
    src_rep_stride: int,
    is_set_mask: bool = True,
) -> None:
    """WholeReduceSum: the sum of repeat r goes to dst[r * dst_rep_stride]."""
    strides = dst_rep_stride, src_blk_stride, src_rep_stride
    _within_repeats("whole_reduce_sum", dst, src, mask, repeat_time, strides, is_set_mask)


def pair_reduce_sum(
    dst: LocalTensor,
    src: LocalTensor,
    repeat_time: int,
    mask: MaskArgument,
    dst_rep_stride: int,
    src_blk_stride: int,
    src_rep_stride: int,
    is_set_mask: bool = True,
) -> None:
    """PairReduceSum: the sum of each even lane and the next. dst_rep_stride counts 128 bytes."""
    strides = dst_rep_stride, src_blk_stride, src_rep_stride
    _within_repeats("pair_reduce_sum", dst, src, mask, repeat_time, strides, is_set_mask)


def _whole(call: str, what: str) -> Callable[..., None]:
    def instruction(
        dst: LocalTensor,
        src: LocalTensor,
        mask: MaskArgument,
        repeat_time: int,
        dst_rep_stride: int,
        src_blk_stride: int,
        src_rep_stride: int,
        order: ReduceOrder = ReduceOrder.ORDER_VALUE_INDEX,
        is_set_mask: bool = True,
    ) -> None:
        strides = dst_rep_stride, src_blk_stride, src_rep_stride
        _within_repeats(call, dst, src, mask, repeat_time, strides, is_set_mask, order)

    return named(instruction, call, f"Each repeat's {what} and its lane, as raw bits. dst_rep_stride counts results.")


def _block(call: str, what: str) -> Callable[..., None]:
    def instruction(
        dst: LocalTensor,
        src: LocalTensor,
        repeat: int,
        mask: MaskArgument,
        dst_rep_stride: int,
        src_blk_stride: int,
        src_rep_stride: int,
        is_set_mask: bool = True,
    ) -> None:
        _within_repeats(call, dst, src, mask, repeat, (dst_rep_stride, src_blk_stride, src_rep_stride), is_set_mask)

    return named(instruction, call, f"The {what} of each 32-byte data block. dst_rep_stride counts 8 results.")


reduce_sum = _to_one("reduce_sum", "ReduceSum", "dst[0] is the total")
reduce_max = _to_one("reduce_max", "ReduceMax", "dst[0] is the maximum, and with cal_index dst[1] its index's bits")
reduce_min = _to_one("reduce_min", "ReduceMin", "dst[0] is the minimum, and with cal_index dst[1] its index's bits")
whole_reduce_max = _whole("whole_reduce_max", "maximum")
whole_reduce_min = _whole("whole_reduce_min", "minimum")
block_reduce_sum = _block("block_reduce_sum", "sum")
block_reduce_max = _block("block_reduce_max", "maximum")
block_reduce_min = _block("block_reduce_min", "minimum")
