from vizkit import asc


@asc.jit
def squared_difference(x: asc.GlobalAddress, y: asc.GlobalAddress, z: asc.GlobalAddress, count: int) -> None:
    x_gm, y_gm, z_gm = asc.GlobalTensor(), asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    z_gm.set_global_buffer(z)
    pipe, z_out = asc.TPipe(), asc.TQue(asc.TPosition.VECOUT, 1)
    x_in, y_in = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECIN, 1)
    for queue in (x_in, y_in, z_out):
        pipe.init_buffer(queue, 1, count * x.dtype.sizeof())

    x_tile, y_tile = x_in.alloc_tensor(x.dtype), y_in.alloc_tensor(y.dtype)
    asc.data_copy(x_tile, x_gm, count)
    asc.data_copy(y_tile, y_gm, count)
    x_in.enque(x_tile)
    y_in.enque(y_tile)

    x_tile, y_tile, result = x_in.deque(x.dtype), y_in.deque(y.dtype), z_out.alloc_tensor(z.dtype)
    asc.sub(result, x_tile, y_tile, count)
    asc.mul(result, result, result, count)  # in place, so the difference needs no slot of its own
    z_out.enque(result)
    x_in.free_tensor(x_tile)
    y_in.free_tensor(y_tile)

    result = z_out.deque(z.dtype)
    asc.data_copy(z_gm, result, count)
    z_out.free_tensor(result)
