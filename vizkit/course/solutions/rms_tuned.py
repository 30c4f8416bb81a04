from typing import Any

import vizkit
from vizkit import asc
from vizkit.course.kernels.shorthand import buffer, gm, queue


@asc.jit
def fast_rms_norm(
    x: asc.GlobalAddress,
    gamma: asc.GlobalAddress,
    y: asc.GlobalAddress,
    rows: int,
    width: int,
    core_rows: int,
    tile_rows: int,
    eps: float,
) -> None:
    pitch = asc.ceildiv(width, 16) * 16  # each float16 burst starts on a data block
    step = pitch // 8  # data blocks from one float32 row to the next
    stats = asc.ceildiv(tile_rows, 8) * 8  # Brcb takes 8 rows at a time
    weights = queue("weights", asc.TPosition.VECIN, 1, pitch * 4)
    loaded = queue("loaded", asc.TPosition.VECIN, 2, tile_rows * pitch * 2)
    done = queue("done", asc.TPosition.VECOUT, 2, tile_rows * pitch * 2)
    wide, work = buffer("wide", tile_rows * pitch, asc.float32), buffer("work", tile_rows * pitch, asc.float32)
    roots, spread = buffer("roots", stats, asc.float32), buffer("spread", stats * 8, asc.float32)

    weight = weights.alloc_tensor(gamma.dtype)
    asc.data_copy_pad(weight, gm(gamma), asc.DataCopyExtParams(1, width * 4), asc.DataCopyPadExtParams(gamma.dtype))
    weights.enque(weight)
    weight = weights.deque(gamma.dtype)

    first = asc.get_block_idx() * core_rows
    end = min(first + core_rows, rows)
    for row in range(first, end, tile_rows):
        count = min(tile_rows, end - row)
        bursts = asc.DataCopyExtParams(count, width * 2)
        tile = loaded.alloc_tensor(x.dtype)
        asc.data_copy_pad(tile, gm(x)[row * width :], bursts, asc.DataCopyPadExtParams(x.dtype))
        loaded.enque(tile)

        tile = loaded.deque(x.dtype)
        asc.cast(wide, tile, asc.RoundMode.CAST_NONE, count * pitch)
        loaded.free_tensor(tile)
        asc.mul(work, wide, wide, count * pitch)
        asc.whole_reduce_sum(roots, work, width, count, 1, 1, step)  # the mask leaves the padding out
        asc.muls(roots, roots, 1 / width, count)
        asc.adds(roots, roots, eps, count)
        asc.sqrt(roots, roots, count)
        asc.brcb(spread, roots, asc.ceildiv(count, 8), asc.BrcbRepeatParams(1, 8))
        asc.div(wide, wide, spread, width, count, asc.BinaryRepeatParams(1, 1, 0, step, step, 1))
        asc.mul(wide, wide, weight, width, count, asc.BinaryRepeatParams(1, 1, 1, step, step, 0))
        result = done.alloc_tensor(y.dtype)
        asc.cast(result, wide, asc.RoundMode.CAST_RINT, count * pitch)
        done.enque(result)

        result = done.deque(y.dtype)
        asc.data_copy_pad(gm(y)[row * width :], result, bursts)
        done.free_tensor(result)
    weights.free_tensor(weight)


def fast_tiler(x: vizkit.TensorSpec, chip: vizkit.Chip) -> dict[str, Any]:
    rows, width = x.shape
    pitch = asc.ceildiv(width, 16) * 16
    core_rows = asc.ceildiv(rows, chip.cores)
    row_bytes = 4 * pitch * 2 + 2 * pitch * 4 + 4 + 32  # four slots, wide and work, roots, spread
    fixed_bytes = pitch * 4 + 7 * (4 + 32)  # gamma, and rounding up to 8 rows for Brcb
    tile_rows = min(core_rows, (chip.ub_bytes - fixed_bytes) // row_bytes, 255)  # a row is a repeat
    tiling = {"rows": rows, "width": width, "core_rows": core_rows, "tile_rows": tile_rows}
    return {"block_dim": asc.ceildiv(rows, core_rows), "y": vizkit.empty(x.shape, x.dtype), **tiling}
