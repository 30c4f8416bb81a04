from vizkit import asc


@asc.jit
def add_ten(x: asc.GlobalAddress, y: asc.GlobalAddress, count: int) -> None:
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    pipe, loaded, raised = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(loaded, 1, count * x.dtype.sizeof())  # bytes, where the calls below count elements
    pipe.init_buffer(raised, 1, count * y.dtype.sizeof())

    tile = loaded.alloc_tensor(x.dtype)
    asc.data_copy(tile, x_gm, count)
    loaded.enque(tile)

    tile, result = loaded.deque(x.dtype), raised.alloc_tensor(y.dtype)
    asc.adds(result, tile, 10.0, count)
    raised.enque(result)
    loaded.free_tensor(tile)

    result = raised.deque(y.dtype)
    asc.data_copy(y_gm, result, count)
    raised.free_tensor(result)
