from vizkit import asc


@asc.jit
def differences(x: asc.GlobalAddress, y: asc.GlobalAddress, count: int) -> None:
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    pipe, steps = asc.TPipe(), asc.TQue(asc.TPosition.VECOUT, 1)
    loaded, shifted = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECIN, 1)
    nbytes = count * x.dtype.sizeof()
    for queue in (loaded, shifted, steps):
        pipe.init_buffer(queue, 1, nbytes)
    exact, pad = asc.DataCopyExtParams(1, nbytes), asc.DataCopyPadExtParams(x.dtype)

    before, after = loaded.alloc_tensor(x.dtype), shifted.alloc_tensor(x.dtype)
    asc.data_copy_pad(before, x_gm, exact, pad)
    asc.data_copy_pad(after, x_gm[1:], exact, pad)  # the shift is made in GM, where any element may be the first
    loaded.enque(before)
    shifted.enque(after)

    before, after, result = loaded.deque(x.dtype), shifted.deque(x.dtype), steps.alloc_tensor(y.dtype)
    asc.sub(result, after, before, count)
    steps.enque(result)
    loaded.free_tensor(before)
    shifted.free_tensor(after)

    result = steps.deque(y.dtype)
    asc.data_copy_pad(y_gm, result, exact)
    steps.free_tensor(result)
