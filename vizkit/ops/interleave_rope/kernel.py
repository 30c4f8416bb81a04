"""interleave_rope on a vector core: one formula, four kernels.

A row is 64 values of x. With its even values as `real` and its
odd ones as `imag`,

    y = (real, imag) * cos + (-imag, real) * sin
"""

from vizkit import asc
from vizkit.ops.arithmetic import ceil_div
from vizkit.ops.interleave_rope.steps import (
    NEXT_TABLE_ROW,
    SAME_TABLE_ROW,
    VECTOR,
    WIDEN,
    Core,
    in_gm,
    join_products,
    load_table,
    unzip,
)
from vizkit.ops.interleave_rope.tiling import BY_BATCH, FIXED_HEADS, HALF, LONG_TILE_ROWS, ROW, Loops
from vizkit.ops.operator import TilingData

Address = asc.GlobalAddress


def my_loops(tiling: TilingData) -> Loops:
    # The last block has fields of its own, for what is left over.
    return Loops.of(tiling, last=asc.get_block_idx() == asc.get_block_num() - 1)


@asc.jit
def fixed_shape(x: Address, cos: Address, sin: Address, y: Address, tiling: TilingData) -> None:
    """Key 1000: x is [32, 32, 1, 64], and a block's share is one tile."""
    batches = tiling.batchsPerBlock
    rows = batches * FIXED_HEADS
    first_batch = asc.get_block_idx() * batches
    first = first_batch * FIXED_HEADS
    # Upstream's fault: together these are larger than an A2's UB.
    core = Core(x, y, rows, table_rows=batches, term_rows=2 * rows)
    real, imag = core.real, core.imag

    def each_batch(out: asc.LocalTensor, left: asc.LocalTensor, right: asc.LocalTensor, table: asc.LocalTensor) -> None:
        for batch in range(batches):
            row = batch * FIXED_HEADS
            halves = left[row * HALF :], right[row * HALF :]
            # Upstream's fault: 64 repeats for 32 heads. The extra
            # ones spoil rows that the next batch then rewrites.
            join_products(out[row * ROW :], *halves, table[batch * ROW :], 64, SAME_TABLE_ROW)
        asc.pipe_barrier(VECTOR)

    with asc.tile(batch=first_batch):
        core.load_halves(first, rows, staged_at=rows, barrier=True)

        table = load_table(core.cos_queue, in_gm(cos)[first_batch * ROW :], batches, x.dtype)
        asc.pipe_barrier(VECTOR)
        result = core.y_queue.alloc_tensor(asc.float32)
        each_batch(result, real, imag, table)
        core.cos_queue.free_tensor(table)

        table = load_table(core.sin_queue, in_gm(sin)[first_batch * ROW :], batches, x.dtype)
        asc.pipe_barrier(VECTOR)
        asc.muls(imag, imag, -1.0, rows * HALF)
        asc.pipe_barrier(VECTOR)
        each_batch(core.sin_terms, imag, real, table)
        core.sin_queue.free_tensor(table)

        core.store_sum(result, first, rows, staged_at=rows, barrier=False)


@asc.jit
def one_angle_row(x: Address, cos: Address, sin: Address, y: Address, tiling: TilingData) -> None:
    """Key 2000: one row of cos and sin serves a whole batch."""
    block, loops = asc.get_block_idx(), my_loops(tiling)
    full = loops.full_rows
    core = Core(x, y, full, table_rows=1, term_rows=full)
    cos_gm, sin_gm = in_gm(cos), in_gm(sin)
    if tiling.splitAxis == BY_BATCH:
        first_batch, first_row = block * tiling.batchsPerBlock, 0
    else:  # too few batches to go round: take some rows of each
        first_batch, first_row = 0, block * tiling.hiddenDimCountPerBlock

    for batch in range(first_batch, first_batch + loops.batches):
        with asc.tile(batch=batch):
            cos_row = load_table(core.cos_queue, cos_gm[batch * ROW :], 1, x.dtype)
            sin_row = load_table(core.sin_queue, sin_gm[batch * ROW :], 1, x.dtype)
            for start, rows in loops.tiles():
                row = first_row + start
                first = batch * tiling.numHead * tiling.seqLength + row
                with asc.tile(batch=batch, row=row):
                    core.load_halves(first, rows, staged_at=full)
                    # Upstream's fault: twice the repeats that are
                    # needed, so Mul runs off the end of buffer_.
                    # The instruction's field is 8 bits wide.
                    repeats = 2 * rows % 256
                    result = core.rotate(cos_row, sin_row, rows, repeats, SAME_TABLE_ROW)
                    core.store_sum(result, first, rows, staged_at=full)
            core.cos_queue.free_tensor(cos_row)
            core.sin_queue.free_tensor(sin_row)


@asc.jit
def short_sequence(x: Address, cos: Address, sin: Address, y: Address, tiling: TilingData) -> None:
    """Key 3000: each position has its own row of cos and sin."""
    loops, length = my_loops(tiling), tiling.seqLength
    full = loops.full_rows
    core = Core(x, y, full, table_rows=full, term_rows=full)
    cos_gm, sin_gm = in_gm(cos), in_gm(sin)
    first_batch = asc.get_block_idx() * tiling.batchsPerBlock

    for batch in range(first_batch, first_batch + loops.batches):
        for position, rows in loops.tiles():
            with asc.tile(batch=batch, position=position):
                # Heads share their angles: load them only once.
                angles = (batch * length + position) * ROW
                cos_rows = load_table(core.cos_queue, cos_gm[angles:], rows, x.dtype)
                sin_rows = load_table(core.sin_queue, sin_gm[angles:], rows, x.dtype)
                for head in range(tiling.numHead):
                    first = (batch * tiling.numHead + head) * length + position
                    with asc.tile(batch=batch, position=position, head=head):
                        core.load_halves(first, rows, staged_at=rows)
                        result = core.rotate(cos_rows, sin_rows, rows, rows, NEXT_TABLE_ROW)
                        core.store_sum(result, first, rows, staged_at=rows)
                core.cos_queue.free_tensor(cos_rows)
                core.sin_queue.free_tensor(sin_rows)


@asc.jit
def long_sequence(x: Address, cos: Address, sin: Address, y: Address, tiling: TilingData) -> None:
    """Key 4000: each block takes a run of positions, in every head."""
    x_gm, cos_gm, sin_gm, y_gm = map(in_gm, (x, cos, sin, y))
    block, length, dtype = asc.get_block_idx(), tiling.seqLength, x.dtype
    share = ceil_div(length, tiling.blockDim)
    begin = block * share
    end = length if block == tiling.blockDim - 1 else begin + share

    pipe, tile_len = asc.TPipe(), LONG_TILE_ROWS * ROW
    x_queue = asc.TQue(asc.TPosition.VECIN, 1, name="inQueueX")
    table_queue = asc.TQue(asc.TPosition.VECIN, 1, name="inQueuePosEmb")
    y_queue = asc.TQue(asc.TPosition.VECOUT, 1, name="outQueue")
    scratch = asc.TBuf(asc.TPosition.VECCALC, name="wsBuffer")
    # Two slots each: copies can overlap the vector unit's work.
    pipe.init_buffer(x_queue, 2, tile_len * dtype.sizeof())
    pipe.init_buffer(table_queue, 2, 2 * tile_len * dtype.sizeof())
    pipe.init_buffer(y_queue, 2, tile_len * dtype.sizeof())
    pipe.init_buffer(scratch, 8 * tile_len * asc.float32.sizeof())
    work = scratch.get(asc.float32)
    no_fill = asc.DataCopyPadExtParams(dtype)

    for batch in range(tiling.batchSize):
        for position in range(begin, end, LONG_TILE_ROWS):
            rows = min(LONG_TILE_ROWS, end - position)
            copy = asc.DataCopyExtParams(1, rows * ROW * dtype.sizeof())
            with asc.tile(batch=batch, position=position):
                # cos and sin share a slot, and so one wait.
                angles = (batch * length + position) * ROW
                tables = table_queue.alloc_tensor(dtype)
                asc.data_copy_pad(tables, cos_gm[angles:], copy, no_fill)
                asc.data_copy_pad(tables[tile_len:], sin_gm[angles:], copy, no_fill)
                table_queue.enque(tables)
                tables = table_queue.deque(dtype)

                for head in range(tiling.numHead):
                    offset = ((batch * tiling.numHead + head) * length + position) * ROW
                    with asc.tile(batch=batch, position=position, head=head):
                        pairs = x_queue.alloc_tensor(dtype)
                        asc.data_copy_pad(pairs, x_gm[offset:], copy, no_fill)
                        x_queue.enque(pairs)

                        pairs, result = x_queue.deque(dtype), y_queue.alloc_tensor(dtype)
                        rotate_in_scratch(result, pairs, tables, tables[tile_len:], work, rows)
                        x_queue.free_tensor(pairs)
                        y_queue.enque(result)

                        result = y_queue.deque(dtype)
                        asc.data_copy_pad(y_gm[offset:], result, copy)
                        y_queue.free_tensor(result)
                table_queue.free_tensor(tables)


def rotate_in_scratch(
    result: asc.LocalTensor,
    pairs: asc.LocalTensor,
    cos16: asc.LocalTensor,
    sin16: asc.LocalTensor,
    work: asc.LocalTensor,
    rows: int,
) -> None:
    # One buffer, cut into eight areas that shrink with the tile.
    count, dtype = rows * ROW, result.dtype
    cos, sin, total, sin_terms, real, imag, *narrow = (work[area * count :] for area in range(8))
    real16, imag16 = (area.reinterpret_cast(dtype) for area in narrow)

    # The tables are widened again for every head.
    asc.cast(cos, cos16, WIDEN, count)
    asc.cast(sin, sin16, WIDEN, count)
    asc.pipe_barrier(VECTOR)
    unzip(real16, imag16, pairs, rows)
    asc.pipe_barrier(VECTOR)
    asc.cast(real, real16, WIDEN, rows * HALF)
    asc.cast(imag, imag16, WIDEN, rows * HALF)
    asc.pipe_barrier(VECTOR)

    join_products(total, real, imag, cos, rows, NEXT_TABLE_ROW, mask=HALF)
    asc.pipe_barrier(VECTOR)
    asc.muls(imag, imag, -1.0, rows * HALF)
    asc.pipe_barrier(VECTOR)
    join_products(sin_terms, imag, real, sin, rows, NEXT_TABLE_ROW, mask=HALF)
    asc.pipe_barrier(VECTOR)
    asc.add(total, total, sin_terms, count)
    asc.pipe_barrier(VECTOR)

    # Both round to nearest-even; bfloat16 needs it spelled out.
    modes = asc.RoundMode
    mode = modes.CAST_RINT if dtype == asc.bfloat16 else modes.CAST_NONE
    asc.cast(result, total, mode, count)
