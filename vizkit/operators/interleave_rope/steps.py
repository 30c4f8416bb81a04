"""The buffers and steps that interleave_rope's kernels share.

The arithmetic is float32 but GM holds 16-bit values. So most
buffers have two areas: float32 from the start, and further up
a 16-bit staging area that a Cast reads or writes.
"""

from typing import NamedTuple

from vizkit import asc
from vizkit.machine.dtypes import DType
from vizkit.operators.interleave_rope.tiling import HALF, ROW

Address = asc.GlobalAddress
Local = asc.LocalTensor

VECTOR = asc.PipeID.PIPE_V
WIDEN = asc.RoundMode.CAST_NONE
EVEN, ODD = 1, 2  # GatherMask's built-in patterns
# A repeat has 64 float32 lanes; this turns on the first 32.
HALF_ROW_MASK = [0xFFFFFFFF, 0]
# Repeat strides count 32-byte data blocks. A row of y is 8 and
# a half row is 4; a stride of 0 rereads one row of the table.
NEXT_TABLE_ROW = asc.BinaryRepeatParams(1, 1, 1, 8, 4, 8)
SAME_TABLE_ROW = asc.BinaryRepeatParams(1, 1, 1, 8, 4, 0)


class Tables(NamedTuple):
    cos: Local
    sin: Local


def in_gm(address: Address) -> asc.GlobalTensor:
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address)
    return tensor


def unzip(real: Local, imag: Local, pairs: Local, rows: int) -> None:
    """Pack the even values into real and the odd into imag."""
    # Counter mode: the mask is a count, so one repeat takes all.
    params = asc.GatherMaskParams(1, 1, 8, 0)
    asc.gather_mask(real, pairs, EVEN, True, rows * ROW, params)
    asc.gather_mask(imag, pairs, ODD, True, rows * ROW, params)


def join_products(
    out: Local,
    left: Local,
    right: Local,
    table: Local,
    repeats: int,
    strides: asc.BinaryRepeatParams,
    mask: int | list[int] = HALF_ROW_MASK,
) -> None:
    """Each row of out = (a half row of left, of right) * table."""
    # A repeat is half a row. The strides spread two packed
    # arrays over whole rows, so no copy is needed to join them.
    asc.mul(out, left, table, mask, repeats, strides)
    asc.mul(out[HALF:], right, table[HALF:], mask, repeats, strides)


def staging(tensor: Local, start: int, dtype: DType) -> Local:
    """The bytes from float32 number `start` on, seen as 16-bit."""
    return tensor[start:].reinterpret_cast(dtype)


class Core:
    """One block's buffers under keys 1000, 2000 and 3000."""

    def __init__(
        self,
        x: Address,
        cos: Address,
        sin: Address,
        y: Address,
        rows: int,
        table_rows: int,
        term_rows: int,
    ) -> None:
        self.x, self.cos, self.sin, self.y = map(in_gm, (x, cos, sin, y))
        self.dtype = x.dtype
        self.pipe = asc.TPipe()
        inward, outward = asc.TPosition.VECIN, asc.TPosition.VECOUT
        # A row is 128 B in GM and 256 B as float32. Buffers with
        # a staging area are given twice their float32 size.
        self.x_queue = self.queue("inQueueX", inward, 128 * rows)
        self.y_queue = self.queue("outQueueY", outward, 512 * rows)
        self.cos_queue = self.queue("inQueueCos", inward, 512 * table_rows)
        self.sin_queue = self.queue("inQueueSin", inward, 512 * table_rows)
        self.real = self.scratch("bufferReal", 256 * rows)
        self.imag = self.scratch("bufferImag", 256 * rows)
        self.sin_terms = self.scratch("buffer_", 256 * term_rows)

    def queue(self, name: str, position: asc.TPosition, size_bytes: int) -> asc.TQue:
        queue = asc.TQue(position, 1, name=name)
        self.pipe.init_buffer(queue, 1, size_bytes)
        return queue

    def scratch(self, name: str, size_bytes: int) -> Local:
        buffer = asc.TBuf(asc.TPosition.VECCALC, name=name)
        self.pipe.init_buffer(buffer, size_bytes)
        return buffer.get(asc.float32)

    def load_table(self, queue: asc.TQue, source: asc.GlobalTensor, first: int, rows: int) -> Local:
        """Rows of cos or sin, as float32."""
        table = queue.alloc_tensor(asc.float32)
        narrow = staging(table, rows * ROW, self.dtype)
        asc.data_copy(narrow, source[first * ROW :], rows * ROW)
        # The queue makes the vector unit wait for MTE2.
        queue.enque(table)
        table = queue.deque(asc.float32)
        asc.cast(table, narrow, WIDEN, rows * ROW)
        return table

    def load_tables(self, first: int, rows: int) -> Tables:
        cos = self.load_table(self.cos_queue, self.cos, first, rows)
        sin = self.load_table(self.sin_queue, self.sin, first, rows)
        return Tables(cos, sin)

    def free_tables(self, tables: Tables) -> None:
        self.cos_queue.free_tensor(tables.cos)
        self.sin_queue.free_tensor(tables.sin)

    def load_halves(self, first: int, rows: int, staged_at: int, barrier: bool = False) -> None:
        """Fill real and imag from the rows of x that start at `first`."""
        pairs = self.x_queue.alloc_tensor(self.dtype)
        asc.data_copy(pairs, self.x[first * ROW :], rows * ROW)
        self.x_queue.enque(pairs)
        pairs = self.x_queue.deque(self.dtype)
        real16 = staging(self.real, staged_at * HALF, self.dtype)
        imag16 = staging(self.imag, staged_at * HALF, self.dtype)
        unzip(real16, imag16, pairs, rows)
        if barrier:
            asc.pipe_barrier(VECTOR)
        asc.cast(self.real, real16, WIDEN, rows * HALF)
        asc.cast(self.imag, imag16, WIDEN, rows * HALF)
        self.x_queue.free_tensor(pairs)

    def rotate(self, tables: Tables, rows: int, repeats: int, strides: asc.BinaryRepeatParams) -> Local:
        """(real, imag) * cos and (-imag, real) * sin; returns the first."""
        real, imag = self.real, self.imag
        result = self.y_queue.alloc_tensor(asc.float32)
        join_products(result, real, imag, tables.cos, repeats, strides)
        # Vector instructions overlap: let Mul finish with imag.
        asc.pipe_barrier(VECTOR)
        asc.muls(imag, imag, -1.0, rows * HALF)
        asc.pipe_barrier(VECTOR)
        join_products(self.sin_terms, imag, real, tables.sin, repeats, strides)
        asc.pipe_barrier(VECTOR)
        return result

    def store_sum(self, result: Local, first: int, rows: int, staged_at: int, barrier: bool = True) -> None:
        """Add the sin terms, round once, and write the rows of y."""
        asc.add(result, result, self.sin_terms, rows * ROW)
        asc.pipe_barrier(VECTOR)
        narrow = staging(result, staged_at * ROW, self.dtype)
        asc.cast(narrow, result, asc.RoundMode.CAST_RINT, rows * ROW)
        if barrier:
            asc.pipe_barrier(VECTOR)
        # The queue makes MTE3 wait for the vector unit.
        self.y_queue.enque(result)
        result = self.y_queue.deque(asc.float32)
        asc.data_copy(self.y[first * ROW :], narrow, rows * ROW)
        self.y_queue.free_tensor(result)
