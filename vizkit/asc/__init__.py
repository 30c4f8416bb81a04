"""The kernel language: Ascend C's vector API under pyasc's names. docs/kernel-api.md lists what is modelled."""

# ruff: noqa: F401  (every name here is public)
import builtins

from vizkit.asc.arithmetic import (
    abs,
    add,
    add_relu,
    adds,
    axpy,
    bitwise_and,
    bitwise_not,
    bitwise_or,
    cast,
    copy,
    div,
    duplicate,
    exp,
    fused_mul_add,
    fused_mul_add_relu,
    leaky_relu,
    ln,
    max,
    maxs,
    min,
    mins,
    mul,
    mul_add_dst,
    muls,
    reciprocal,
    relu,
    rsqrt,
    shift_left,
    shift_right,
    sqrt,
    sub,
    sub_relu,
)
from vizkit.asc.bitmaps import compare, compare_scalar, select
from vizkit.asc.buffers import TBuf, TPipe, TQue, TQueBind, get_tpipe_ptr
from vizkit.asc.copies import data_copy, data_copy_pad
from vizkit.asc.enums import (
    CMPMODE,
    CacheLine,
    CacheMode,
    CacheRwMode,
    DcciDst,
    GatherMaskMode,
    HardEvent,
    MaskMode,
    PipeID,
    ReduceOrder,
    RoundMode,
    SelMode,
    TPosition,
)
from vizkit.asc.gathers import brcb, gather, gather_mask, get_gather_mask_remain_count, trans_data_to_5hd, transpose
from vizkit.asc.kernels import ConstExpr, ceildiv, get_block_idx, get_block_num, jit, tile
from vizkit.asc.modes import (
    reset_mask,
    set_atomic_add,
    set_atomic_max,
    set_atomic_min,
    set_atomic_none,
    set_deq_scale,
    set_mask_count,
    set_mask_norm,
    set_pad_value,
    set_vector_mask,
)
from vizkit.asc.params import (
    BinaryRepeatParams,
    BrcbRepeatParams,
    CopyRepeatParams,
    DataCopyExtParams,
    DataCopyPadExtParams,
    DataCopyPadParams,
    DataCopyParams,
    GatherMaskParams,
    TransDataTo5HDParams,
    UnaryRepeatParams,
)
from vizkit.asc.reductions import (
    block_reduce_max,
    block_reduce_min,
    block_reduce_sum,
    pair_reduce_sum,
    reduce_max,
    reduce_min,
    reduce_sum,
    whole_reduce_max,
    whole_reduce_min,
    whole_reduce_sum,
)
from vizkit.asc.sync import data_cache_clean_and_invalid, pipe_barrier, set_flag, sync_all, wait_flag
from vizkit.asc.tensors import GlobalTensor, LocalTensor
from vizkit.hardware.dtypes import DType as DataType
from vizkit.hardware.dtypes import (
    bfloat16,
    float16,
    float32,
    int8,
    int16,
    int32,
    int64,
    uint8,
    uint16,
    uint32,
    uint64,
)
from vizkit.sim.pointers import GlobalAddress

half, float_, int_ = float16, float32, int32
range = static_range = builtins.range
