from vizkit import asc


@asc.jit
def negated_crop(x: asc.GlobalAddress, y: asc.GlobalAddress, rows: int, width: int, keep: int, tile_rows: int) -> None:
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    size = x.dtype.sizeof()
    padded_len = asc.ceildiv(keep * size, 32) * 32 // size  # the elements that one row takes up in UB
    pipe, loaded, negated = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(loaded, 1, tile_rows * padded_len * size)
    pipe.init_buffer(negated, 1, tile_rows * padded_len * size)

    for row in range(0, rows, tile_rows):
        count = min(tile_rows, rows - row)
        rows_in = asc.DataCopyExtParams(count, keep * size, src_stride=(width - keep) * size)  # a gap, in bytes
        rows_out = asc.DataCopyExtParams(count, keep * size)

        tile = loaded.alloc_tensor(x.dtype)
        asc.data_copy_pad(tile, x_gm[row * width :], rows_in, asc.DataCopyPadExtParams(x.dtype))
        loaded.enque(tile)

        tile, result = loaded.deque(x.dtype), negated.alloc_tensor(y.dtype)
        asc.muls(result, tile, -1.0, count * padded_len)
        negated.enque(result)
        loaded.free_tensor(tile)

        result = negated.deque(y.dtype)
        asc.data_copy_pad(y_gm[row * keep :], result, rows_out)
        negated.free_tensor(result)
