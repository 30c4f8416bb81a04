"""PTO's three TGATHER test kernels. Each runs on one block, with no queue: the programmer places the tiles."""

from vizkit import asc
from vizkit.asc import pto
from vizkit.launching.tilings import TilingData

Address = asc.GlobalAddress
SPARE_ROWS, SPARE_COLS = 5, 32


@asc.jit
def by_mask(src: Address, dst: Address, tiling: TilingData) -> None:
    """Keep every second or fourth column, packed into one run."""
    shape = rows, cols = tiling.rows, tiling.cols
    # Capacity is not the valid region: rows lie 32 elements apart.
    capacity = rows + SPARE_ROWS, cols + SPARE_COLS
    src_tile = pto.Tile(src.dtype, *capacity, valid=shape)
    dst_tile = pto.Tile(src.dtype, rows, cols)
    pto.TASSIGN(src_tile, tiling.srcAddr)
    pto.TASSIGN(dst_tile, tiling.dstAddr)

    pto.TLOAD(src_tile, pto.GlobalTensor(src, shape))
    hand_over(asc.HardEvent.MTE2_V, 0)
    pattern = pto.MaskPattern(tiling.pattern)
    pto.TGATHER(dst_tile, src_tile, pattern=pattern)
    hand_over(asc.HardEvent.V_MTE3, 1)
    # All of dst_tile goes out, though only its start was written.
    pto.TSTORE(pto.GlobalTensor(dst, shape), dst_tile)


@asc.jit
def by_index(src: Address, indices: Address, dst: Address, tiling: TilingData) -> None:
    """dst = src.ravel()[indices]."""
    src_shape = tiling.rows, tiling.cols
    dst_shape = tiling.dstRows, tiling.dstCols
    index_tile = pto.Tile(indices.dtype, *dst_shape)
    dst_tile = pto.Tile(src.dtype, *dst_shape)
    src_tile = pto.Tile(src.dtype, *src_shape)
    tmp_tile = pto.Tile(indices.dtype, *dst_shape)
    pto.TASSIGN(index_tile, tiling.indexAddr)
    pto.TASSIGN(dst_tile, tiling.dstAddr)
    pto.TASSIGN(src_tile, tiling.srcAddr)
    pto.TASSIGN(tmp_tile, tiling.tmpAddr)

    pto.TLOAD(src_tile, pto.GlobalTensor(src, src_shape))
    pto.TLOAD(index_tile, pto.GlobalTensor(indices, dst_shape))
    hand_over(asc.HardEvent.MTE2_V, 0)
    # For each row: indices times the element size, then a Gather.
    pto.TGATHER(dst_tile, src_tile, index_tile, tmp_tile)
    hand_over(asc.HardEvent.V_MTE3, 0)
    pto.TSTORE(pto.GlobalTensor(dst, dst_shape), dst_tile)


@asc.jit
def by_comparison(src: Address, threshold: Address, dst: Address, tiling: TilingData) -> None:
    """List the positions in each row that pass its threshold."""
    rows, cols, k = tiling.rows, tiling.cols, tiling.dstCols
    # A one-column tile is a plain vector, of a data block at least.
    length = max(rows, 32 // src.dtype.sizeof())
    column = length, 1, (rows, 1), pto.BLayout.ColMajor
    src_tile = pto.Tile(src.dtype, rows, cols)
    threshold_tile = pto.Tile(threshold.dtype, *column)
    dst_tile = pto.Tile(dst.dtype, rows, k)
    concat_tile = pto.Tile(dst.dtype, *column)
    # Declared as the bitmap alone; TGATHER uses more beyond it.
    tmp_tile = pto.Tile(asc.uint8, rows, asc.ceildiv(cols, 256) * 32)
    pto.TASSIGN(src_tile, tiling.srcAddr)
    pto.TASSIGN(threshold_tile, tiling.thresholdAddr)
    pto.TASSIGN(dst_tile, tiling.dstAddr)
    pto.TASSIGN(concat_tile, tiling.concatAddr)
    pto.TASSIGN(tmp_tile, tiling.tmpAddr)

    pto.TLOAD(src_tile, pto.GlobalTensor(src, (rows, cols)))
    pto.TLOAD(threshold_tile, pto.GlobalTensor(threshold, (rows, 1)))
    # A row with fewer than k hits keeps the rest of what is loaded.
    pto.TLOAD(dst_tile, pto.GlobalTensor(dst, (rows, k)))
    hand_over(asc.HardEvent.MTE2_V, 0)
    tiles = dst_tile, src_tile, threshold_tile, concat_tile, tmp_tile
    mode = pto.CmpMode(tiling.cmp)
    pto.TGATHER(*tiles, cmp=mode, offset=tiling.offset)
    hand_over(asc.HardEvent.V_MTE3, 1)
    pto.TSTORE(pto.GlobalTensor(dst, (rows, k)), dst_tile)


def hand_over(event: asc.HardEvent, event_id: int) -> None:
    """What EnQue and DeQue would do, written by hand."""
    asc.set_flag(event, event_id)
    asc.wait_flag(event, event_id)
