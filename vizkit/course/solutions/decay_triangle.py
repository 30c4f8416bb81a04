import numpy as np

from vizkit import asc


@asc.jit
def decay(x: asc.GlobalAddress, y: asc.GlobalAddress, size: int) -> None:
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    y_gm.set_global_buffer(y)
    pipe, scratch = asc.TPipe(), asc.TBuf()
    loaded, finished = asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(loaded, 1, size * 4)
    pipe.init_buffer(finished, 1, size * 4)
    pipe.init_buffer(scratch, size * 4)
    one_row = asc.DataCopyExtParams(1, size * 4)

    values = loaded.alloc_tensor(x.dtype)
    asc.data_copy_pad(values, x_gm, one_row, asc.DataCopyPadExtParams(x.dtype))
    loaded.enque(values)
    values, sums = loaded.deque(x.dtype), scratch.get(asc.float32)
    asc.duplicate(sums, 0.0, size)

    for row in range(size):
        result = finished.alloc_tensor(y.dtype)
        if row > 0:
            asc.adds(sums, sums, values.get_value(row), row)
        asc.duplicate(result, -np.inf, size)
        asc.adds(result, sums, 0.0, row + 1)  # the diagonal's sum is still 0
        asc.exp(result, result, size)
        finished.enque(result)

        result = finished.deque(y.dtype)
        asc.data_copy_pad(y_gm[row * size :], result, one_row)
        finished.free_tensor(result)
    loaded.free_tensor(values)
