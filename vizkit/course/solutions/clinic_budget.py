import vizkit


def rows_per_tile(x: vizkit.TensorSpec, chip: vizkit.Chip) -> int:
    rows, width = x.shape
    pitch_bytes = -(-width * x.dtype.itemsize // 32) * 32  # in UB, every burst starts a new data block
    return min(rows, chip.ub_bytes // pitch_bytes)
