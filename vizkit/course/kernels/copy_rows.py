"""The kernel behind the clinic's tiler exercise."""

from vizkit import asc
from vizkit.course.kernels.shorthand import gm, sync


@asc.jit
def copy_rows(x: asc.GlobalAddress, y: asc.GlobalAddress, rows: int, width: int, tile_rows: int) -> None:
    row_bytes, tile = width * x.dtype.sizeof(), asc.TBuf()
    asc.TPipe().init_buffer(tile, tile_rows * asc.ceildiv(row_bytes, 32) * 32)
    for row in range(0, rows, tile_rows):
        bursts = asc.DataCopyExtParams(min(tile_rows, rows - row), row_bytes)
        asc.data_copy_pad(tile.get(x.dtype), gm(x)[row * width :], bursts, asc.DataCopyPadExtParams(x.dtype))
        sync("MTE2_MTE3")
        asc.data_copy_pad(gm(y)[row * width :], tile.get(x.dtype), bursts)
        sync("MTE3_MTE2")
