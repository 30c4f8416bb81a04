from vizkit import asc


@asc.jit
def triple(x: asc.GlobalAddress, y: asc.GlobalAddress, total_len: int, tile_len: int) -> None:
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    pipe, src_buf, dst_buf = asc.TPipe(), asc.TBuf(), asc.TBuf()
    pipe.init_buffer(src_buf, tile_len * x.dtype.sizeof())
    pipe.init_buffer(dst_buf, tile_len * y.dtype.sizeof())
    src, dst = src_buf.get(x.dtype), dst_buf.get(y.dtype)

    asc.set_flag(asc.HardEvent.V_MTE2)  # both buffers start out free
    asc.set_flag(asc.HardEvent.MTE3_V)
    for start in range(0, total_len, tile_len):
        count = min(tile_len, total_len - start)

        asc.wait_flag(asc.HardEvent.V_MTE2)
        asc.data_copy(src, x_gm[start:], count)
        asc.set_flag(asc.HardEvent.MTE2_V)

        asc.wait_flag(asc.HardEvent.MTE2_V)
        asc.wait_flag(asc.HardEvent.MTE3_V)
        asc.muls(dst, src, 3.0, count)
        asc.set_flag(asc.HardEvent.V_MTE3)
        asc.set_flag(asc.HardEvent.V_MTE2)

        asc.wait_flag(asc.HardEvent.V_MTE3)
        asc.data_copy(y_gm[start:], dst, count)
        asc.set_flag(asc.HardEvent.MTE3_V)
    asc.wait_flag(asc.HardEvent.V_MTE2)  # leave no flag up for the next kernel
    asc.wait_flag(asc.HardEvent.MTE3_V)
