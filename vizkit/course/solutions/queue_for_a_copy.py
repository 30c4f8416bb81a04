from vizkit import asc


@asc.jit
def pass_through(x: asc.GlobalAddress, y: asc.GlobalAddress, total_len: int, tile_len: int) -> None:
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    pipe = asc.TPipe()
    passing = asc.TQueBind(asc.TPosition.VECIN, asc.TPosition.VECOUT, 1)
    pipe.init_buffer(passing, 2, tile_len * x.dtype.sizeof())

    for start in range(0, total_len, tile_len):
        count = min(tile_len, total_len - start)
        tile = passing.alloc_tensor(x.dtype)  # waits for MTE3_MTE2
        asc.data_copy(tile, x_gm[start:], count)
        passing.enque(tile)

        tile = passing.deque(x.dtype)  # waits for MTE2_MTE3
        asc.data_copy(y_gm[start:], tile, count)
        passing.free_tensor(tile)
