"""Small kernels and the means to write more in a few lines."""

import numpy as np

import vizkit
from vizkit import asc


def gm(address):
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address)
    return tensor


def ub(address, length, dtype=asc.float32, name=""):
    return asc.LocalTensor(dtype, asc.TPosition.VECCALC, address, length, name=name)


def sync(flag):
    asc.set_flag(asc.HardEvent[flag])
    asc.wait_flag(asc.HardEvent[flag])


@asc.jit
def scale(x: asc.GlobalAddress, y: asc.GlobalAddress, factor, total_len, core_len, tile_len, slots=2):
    x_gm, y_gm = gm(x), gm(y)
    pipe, loaded, scaled = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    for queue in (loaded, scaled):
        pipe.init_buffer(queue, slots, tile_len * x.dtype.sizeof())
    first = asc.get_block_idx() * core_len
    end = min(first + core_len, total_len)
    for start in range(first, end, tile_len):
        count = min(tile_len, end - start)
        tile = loaded.alloc_tensor(x.dtype)
        asc.data_copy(tile, x_gm[start:], count)
        loaded.enque(tile)
        tile, result = loaded.deque(x.dtype), scaled.alloc_tensor(y.dtype)
        asc.muls(result, tile, factor, count)
        scaled.enque(result)
        loaded.free_tensor(tile)
        result = scaled.deque(y.dtype)
        asc.data_copy(y_gm[start:], result, count)
        scaled.free_tensor(result)


def trace_scale(length=1000, block_dim=4, core_len=256, tile_len=96, slots=2, **options):
    x = np.arange(length, dtype=np.float32)
    tiling = {"total_len": length, "core_len": core_len, "tile_len": tile_len, "slots": slots}
    arguments = {"x": x, "y": vizkit.empty(x.shape, x.dtype), "factor": 2.0, **tiling}
    return vizkit.launch(scale, arguments, block_dim=block_dim, expected={"y": 2 * x}, **options)


def trace_body(body, length=64, dtype="float32", **options):
    """Run body(x, y) on GlobalTensors: x holds 1, 2, 3, ... and y is empty."""

    def kernel(x, y):
        body(gm(x), gm(y))

    x = np.arange(1, length + 1).astype(vizkit.TensorSpec((), dtype).dtype.numpy)
    return vizkit.launch(kernel, {"x": x, "y": vizkit.empty(x.shape, dtype)}, **options)


def one_queue(slots=2, position=asc.TPosition.VECIN):
    queue = asc.TQue(position, 1, name="queue")
    asc.TPipe().init_buffer(queue, slots, 64)
    return queue
