from vizkit import asc


@asc.jit
def silu(x: asc.GlobalAddress, y: asc.GlobalAddress, total_len: int, ub_bytes: int) -> None:
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    tile_len = ub_bytes // 4 // x.dtype.sizeof()  # two queues of two slots
    pipe, loaded, done = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(loaded, 2, tile_len * x.dtype.sizeof())
    pipe.init_buffer(done, 2, tile_len * y.dtype.sizeof())

    for start in range(0, total_len, tile_len):
        count = min(tile_len, total_len - start)
        tile = loaded.alloc_tensor(x.dtype)
        asc.data_copy(tile, x_gm[start:], count)
        loaded.enque(tile)

        tile, result = loaded.deque(x.dtype), done.alloc_tensor(y.dtype)
        asc.muls(result, tile, -1.0, count)
        asc.exp(result, result, count)
        asc.adds(result, result, 1.0, count)
        asc.div(result, tile, result, count)
        done.enque(result)
        loaded.free_tensor(tile)

        result = done.deque(y.dtype)
        asc.data_copy(y_gm[start:], result, count)
        done.free_tensor(result)
