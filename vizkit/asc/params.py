"""The parameter structs, with pyasc's field names and defaults."""

from dataclasses import dataclass

from vizkit.asc.enums import TransposeType
from vizkit.machine.dtypes import DType


@dataclass(slots=True)
class DataCopyParams:
    """For data_copy, lengths and gaps count 32-byte data blocks. For data_copy_pad, see DataCopyExtParams."""

    block_count: int = 1
    block_len: int = 0
    src_stride: int = 0
    dst_stride: int = 0


@dataclass(slots=True)
class DataCopyExtParams:
    """`block_count` bursts of `block_len` bytes. A gap counts bytes in GM and 32-byte data blocks in UB."""

    block_count: int = 1
    block_len: int = 0
    src_stride: int = 0
    dst_stride: int = 0
    rsv: int = 0


@dataclass(slots=True)
class DataCopyPadExtParams:
    """Padding, in elements, on each side of every burst."""

    dtype: DType | None = None
    is_pad: bool = False
    left_padding: int = 0
    right_padding: int = 0
    padding_value: float = 0


@dataclass(slots=True)
class DataCopyPadParams:
    """The older form, whose `padding_value` is the element's bits."""

    is_pad: bool = False
    left_padding: int = 0
    right_padding: int = 0
    padding_value: int = 0


@dataclass(slots=True)
class BinaryRepeatParams:
    """Strides count 32-byte data blocks, from start to start."""

    dst_blk_stride: int = 1
    src0_blk_stride: int = 1
    src1_blk_stride: int = 1
    dst_rep_stride: int = 8
    src0_rep_stride: int = 8
    src1_rep_stride: int = 8


@dataclass(slots=True)
class UnaryRepeatParams:
    """Strides count 32-byte data blocks, from start to start."""

    dst_blk_stride: int = 1
    src_blk_stride: int = 1
    dst_rep_stride: int = 8
    src_rep_stride: int = 8


@dataclass(slots=True)
class GatherMaskParams:
    src0_block_stride: int = 1
    repeat_times: int = 1
    src0_repeat_stride: int = 0
    src1_repeat_stride: int = 0


@dataclass(slots=True)
class CopyRepeatParams:
    """Copy's block strides, then its repeat strides, all in 32-byte data blocks."""

    dst_stride: int = 0
    src_stride: int = 0
    dst_repeat_size: int = 0
    src_repeat_size: int = 0


@dataclass(slots=True)
class TransDataTo5HDParams:
    """The halves are those of a data block, for 1-byte types. With one repeat, the strides move the start."""

    dst_high_half: bool = False
    src_high_half: bool = False
    repeat_times: int = 1
    dst_rep_stride: int = 0
    src_rep_stride: int = 0


@dataclass(slots=True)
class TransposeParamsExt:
    n_size: int = 0
    c_size: int = 0
    h_size: int = 0
    w_size: int = 0
    transpose_type: TransposeType = TransposeType.TRANSPOSE_ND2ND_B16
