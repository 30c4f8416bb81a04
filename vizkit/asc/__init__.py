"""The kernel language: Ascend C's vector API under pyasc's names. docs/kernel-api.md lists what is modelled."""

# ruff: noqa: F401  (every name here is public)
import builtins

from vizkit.asc.arithmetic import (
    abs,
    add,
    adds,
    cast,
    div,
    duplicate,
    exp,
    ln,
    max,
    maxs,
    min,
    mins,
    mul,
    muls,
    relu,
    sqrt,
    sub,
)
from vizkit.asc.buffers import TBuf, TPipe, TQue, TQueBind, get_tpipe_ptr
from vizkit.asc.copies import data_copy, data_copy_pad
from vizkit.asc.enums import HardEvent, MaskMode, PipeID, RoundMode, TPosition
from vizkit.asc.gathers import gather_mask
from vizkit.asc.kernels import ConstExpr, ceildiv, get_block_idx, get_block_num, jit, tile
from vizkit.asc.modes import (
    reset_mask,
    set_atomic_add,
    set_atomic_max,
    set_atomic_min,
    set_atomic_none,
    set_mask_count,
    set_mask_norm,
    set_vector_mask,
)
from vizkit.asc.params import (
    BinaryRepeatParams,
    DataCopyExtParams,
    DataCopyPadExtParams,
    DataCopyPadParams,
    DataCopyParams,
    GatherMaskParams,
    UnaryRepeatParams,
)
from vizkit.asc.sync import pipe_barrier, set_flag, sync_all, wait_flag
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
