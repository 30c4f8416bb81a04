from vizkit import asc


@asc.jit
def double(x: asc.GlobalAddress, y: asc.GlobalAddress, total_len: int, tile_len: int) -> None:
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    pipe, loaded, doubled = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(loaded, 1, tile_len * x.dtype.sizeof())
    pipe.init_buffer(doubled, 1, tile_len * y.dtype.sizeof())

    for start in range(0, total_len, tile_len):
        count = min(tile_len, total_len - start)
        exact = asc.DataCopyExtParams(1, count * x.dtype.sizeof())  # one burst, whose length is in bytes

        tile = loaded.alloc_tensor(x.dtype)
        asc.data_copy_pad(tile, x_gm[start:], exact, asc.DataCopyPadExtParams(x.dtype))
        loaded.enque(tile)

        tile, result = loaded.deque(x.dtype), doubled.alloc_tensor(y.dtype)
        asc.muls(result, tile, 2.0, count)
        doubled.enque(result)
        loaded.free_tensor(tile)

        result = doubled.deque(y.dtype)
        asc.data_copy_pad(y_gm[start:], result, exact)
        doubled.free_tensor(result)
