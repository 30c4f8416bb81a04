from vizkit import asc
from vizkit.course.kernels.shorthand import buffer, gm, queue


@asc.jit
def rms_norm(
    x: asc.GlobalAddress,
    gamma: asc.GlobalAddress,
    y: asc.GlobalAddress,
    rows: int,
    width: int,
    core_rows: int,
    eps: float,
) -> None:
    weights = queue("weights", asc.TPosition.VECIN, 1, width * 4)
    loaded = queue("loaded", asc.TPosition.VECIN, 1, width * 2)
    done = queue("done", asc.TPosition.VECOUT, 1, width * 2)
    wide, work = buffer("wide", width, asc.float32), buffer("work", width, asc.float32)
    one_row = asc.DataCopyExtParams(1, width * 2)

    weight = weights.alloc_tensor(gamma.dtype)
    asc.data_copy_pad(weight, gm(gamma), asc.DataCopyExtParams(1, width * 4), asc.DataCopyPadExtParams(gamma.dtype))
    weights.enque(weight)
    weight = weights.deque(gamma.dtype)

    first = asc.get_block_idx() * core_rows
    for row in range(first, min(first + core_rows, rows)):
        tile = loaded.alloc_tensor(x.dtype)
        asc.data_copy_pad(tile, gm(x)[row * width :], one_row, asc.DataCopyPadExtParams(x.dtype))
        loaded.enque(tile)

        tile = loaded.deque(x.dtype)
        asc.cast(wide, tile, asc.RoundMode.CAST_NONE, width)  # 256 squared is already too large for float16
        loaded.free_tensor(tile)
        asc.mul(work, wide, wide, width)
        asc.reduce_sum(work, work, work, width)
        asc.muls(wide, wide, (work.get_value(0) / width + eps) ** -0.5, width)
        asc.mul(wide, wide, weight, width)
        result = done.alloc_tensor(y.dtype)
        asc.cast(result, wide, asc.RoundMode.CAST_RINT, width)
        done.enque(result)

        result = done.deque(y.dtype)
        asc.data_copy_pad(gm(y)[row * width :], result, one_row)
        done.free_tensor(result)
    weights.free_tensor(weight)
