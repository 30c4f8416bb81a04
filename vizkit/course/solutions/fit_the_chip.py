from typing import Any

import vizkit
from vizkit import asc


def fitting_tiler(x: vizkit.TensorSpec, chip: vizkit.Chip) -> dict[str, Any]:
    data_block_len = 32 // x.dtype.itemsize
    core_len = asc.ceildiv(x.size, chip.cores * data_block_len) * data_block_len
    longest_tile = chip.ub_bytes // 2 // 32 * data_block_len  # two buffers, each of whole data blocks
    fields = {"total_len": x.size, "core_len": core_len, "tile_len": min(core_len, longest_tile)}
    return {"block_dim": asc.ceildiv(x.size, core_len), "y": vizkit.empty(x.shape, x.dtype), **fields}
