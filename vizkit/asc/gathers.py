"""Vector instructions that move lanes to other places."""

from collections.abc import Sequence

from vizkit.asc.enums import GatherMaskMode
from vizkit.asc.families import held
from vizkit.asc.modes import MaskArgument, counted, repeated
from vizkit.asc.params import BrcbRepeatParams, GatherMaskParams, TransDataTo5HDParams
from vizkit.asc.tensors import LocalTensor, common_dtype, require_ub
from vizkit.hardware.errors import InputError
from vizkit.isa.addressing import Extent
from vizkit.isa.form import Rules
from vizkit.isa.gather_mask import examined
from vizkit.isa.rearrange import ROWS
from vizkit.sim.running import current


def gather_mask(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_pattern: int | LocalTensor,
    reduce_mode: bool,
    mask: int,
    params: GatherMaskParams,
    gather_mask_mode: GatherMaskMode = GatherMaskMode.DEFAULT,
) -> int:
    """GatherMask: pack the lanes that a pattern keeps, and return how many they are.

    Patterns: 1 even, 2 odd, 3 to 6 every fourth from lane 0 to 3, 7 all; or a tensor with a bit for each lane.
    With `reduce_mode`, each repeat looks at `mask` lanes.
    """
    core, places = current(), [dst, src0]
    require_ub("gather_mask", dst, src0)
    strides = params.src0_block_stride, params.repeat_times, params.src0_repeat_stride, params.src1_repeat_stride
    pattern: int | str
    if isinstance(src1_pattern, LocalTensor):  # the bits decide what is written, so they are part of the call
        _, bitmap = examined(Rules("GatherMask", core.recorder.family), src0.dtype.itemsize, reduce_mode, mask, strides)
        pattern = src1_pattern.memory.read(bitmap, src1_pattern.address)[0].tobytes().hex()
        places.append(src1_pattern)
    else:
        pattern = src1_pattern
    core.modes.counter = False
    call = "GatherMask", common_dtype("gather_mask", dst, src0), pattern, bool(reduce_mode), mask, strides
    kept = core.modes.kept = core.issue(call, places).params["kept"]
    return kept


def get_gather_mask_remain_count() -> int:
    """What the last gather_mask returned."""
    return current().modes.kept


def gather(
    dst: LocalTensor,
    src: LocalTensor,
    src_offset: LocalTensor,
    src_base: int,
    count: MaskArgument = None,
    repeat_times: int | None = None,
    dst_rep_stride: int = 8,
    *,
    mask: MaskArgument = None,
) -> None:
    """Gather: dst[i] is the element `src_base + src_offset[i]` bytes into src. Nothing bounds an offset."""
    core, lanes = current(), count if mask is None else mask
    require_ub("gather", dst, src, src_offset)
    if src_offset.dtype.name != "uint32":
        raise InputError(f"gather takes uint32 offsets, not {src_offset.dtype}. Use reinterpret_cast(asc.uint32).")
    extent: Extent
    if repeat_times is None:
        extent = counted(core, "gather", lanes)
    else:
        extent = repeated(core, "gather", lanes, repeat_times, ((1, dst_rep_stride),), True)
    call = "Gather", common_dtype("gather", dst, src), extent
    core.issue((*call, src_base, held(core, call, 2, src_offset)), (dst, src, src_offset))


def brcb(dst: LocalTensor, src0: LocalTensor, repeat_times: int, repeat_params: BrcbRepeatParams) -> None:
    """Brcb: each repeat takes 8 elements, and fills one 32-byte data block with each."""
    require_ub("brcb", dst, src0)
    strides = repeat_params.dst_blk_stride, repeat_params.dst_rep_stride
    current().issue(("Brcb", common_dtype("brcb", dst, src0), repeat_times, strides), (dst, src0))


def transpose(dst: LocalTensor, src: LocalTensor, shared_tmp_buffer: None = None, params: None = None) -> None:
    """Transpose: a 16 by 16 matrix of 2-byte elements."""
    if shared_tmp_buffer is not None or params is not None:
        raise InputError("vizkit does not model transpose with TransposeParamsExt, only transpose(dst, src).")
    require_ub("transpose", dst, src)
    current().issue(("Transpose", common_dtype("transpose", dst, src)), (dst, src))


def trans_data_to_5hd(
    dst_list: Sequence[LocalTensor], src_list: Sequence[LocalTensor], params: TransDataTo5HDParams
) -> None:
    """TransDataTo5HD: each repeat transposes 16 data blocks, one at each listed tensor."""
    call = "trans_data_to_5hd"
    for tensors in (dst_list, src_list):
        if not isinstance(tensors, Sequence) or len(tensors) != ROWS or not isinstance(tensors[0], LocalTensor):
            raise InputError(
                f"{call} takes two lists of {ROWS} LocalTensors. vizkit does not model its forms that take addresses: "
                "pass tensor[k:] in place of tensor[k:].get_phy_addr()."
            )
        require_ub(call, *tensors)
    firsts = [min(tensors, key=lambda tensor: tensor.address) for tensors in (dst_list, src_list)]
    rows = (
        tuple(tensor.address - first.address for tensor in tensors)
        for tensors, first in zip((dst_list, src_list), firsts, strict=True)
    )
    halves = bool(params.dst_high_half), bool(params.src_high_half)
    strides = params.dst_rep_stride, params.src_rep_stride
    dtype = common_dtype(call, *dst_list, *src_list)
    current().issue(("TransDataTo5HD", dtype, *rows, halves, params.repeat_times, strides), firsts)
