"""A user's kernel and tiler, for plans that come from a trace."""

import vizkit
from vizkit import asc


@asc.jit
def scale(x, y, total_len, core_len, tile_len):
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    pipe, loaded, scaled = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(loaded, 2, tile_len * x.dtype.sizeof())
    pipe.init_buffer(scaled, 2, tile_len * x.dtype.sizeof())
    first = asc.get_block_idx() * core_len
    end = min(first + core_len, total_len)
    for start in range(first, end, tile_len):
        count = min(tile_len, end - start)
        tile = loaded.alloc_tensor(x.dtype)
        asc.data_copy(tile, x_gm[start:], count)
        loaded.enque(tile)
        tile, result = loaded.deque(x.dtype), scaled.alloc_tensor(y.dtype)
        asc.muls(result, tile, 2.0, count)
        scaled.enque(result)
        loaded.free_tensor(tile)
        result = scaled.deque(y.dtype)
        asc.data_copy(y_gm[start:], result, count)
        scaled.free_tensor(result)


def tile(x, chip):
    core_len = -(-x.size // (8 * chip.cores)) * 8
    fields = {"total_len": x.size, "core_len": core_len, "tile_len": 96}
    return {"block_dim": -(-x.size // core_len), "y": vizkit.empty(x.shape, x.dtype), **fields}
