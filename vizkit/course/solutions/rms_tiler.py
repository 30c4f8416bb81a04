from typing import Any

import vizkit
from vizkit import asc


def rms_tiler(x: vizkit.TensorSpec, chip: vizkit.Chip) -> dict[str, Any]:
    rows, width = x.shape
    needed = 2 * asc.ceildiv(width * 2, 32) * 32 + 3 * asc.ceildiv(width * 4, 32) * 32
    if needed > chip.ub_bytes:
        raise ValueError(f"A row of {width} needs {needed} B of UB, and there are {chip.ub_bytes}.")
    core_rows = asc.ceildiv(rows, chip.cores)
    tiling = {"rows": rows, "width": width, "core_rows": core_rows}
    return {"block_dim": asc.ceildiv(rows, core_rows), "y": vizkit.empty(x.shape, x.dtype), **tiling}
