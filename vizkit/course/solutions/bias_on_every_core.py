from vizkit import asc


@asc.jit
def add_bias(
    x: asc.GlobalAddress, bias: asc.GlobalAddress, y: asc.GlobalAddress, rows: int, width: int, core_rows: int
) -> None:
    x_gm, bias_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    bias_gm.set_global_buffer(bias)
    y_gm.set_global_buffer(y)
    pipe, summed = asc.TPipe(), asc.TQue(asc.TPosition.VECOUT, 1)
    loaded, kept = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECIN, 1)
    for queue in (loaded, kept, summed):
        pipe.init_buffer(queue, 1, width * x.dtype.sizeof())
    one_row, no_fill = asc.DataCopyExtParams(1, width * x.dtype.sizeof()), asc.DataCopyPadExtParams(x.dtype)
    first = asc.get_block_idx() * core_rows

    bias_row = kept.alloc_tensor(x.dtype)
    asc.data_copy_pad(bias_row, bias_gm, one_row, no_fill)  # every block needs the same bias
    kept.enque(bias_row)
    bias_row = kept.deque(x.dtype)

    for row in range(first, min(first + core_rows, rows)):
        tile = loaded.alloc_tensor(x.dtype)
        asc.data_copy_pad(tile, x_gm[row * width :], one_row, no_fill)
        loaded.enque(tile)

        tile, result = loaded.deque(x.dtype), summed.alloc_tensor(y.dtype)
        asc.add(result, tile, bias_row, width)
        summed.enque(result)
        loaded.free_tensor(tile)

        result = summed.deque(y.dtype)
        asc.data_copy_pad(y_gm[row * width :], result, one_row)
        summed.free_tensor(result)
    kept.free_tensor(bias_row)
