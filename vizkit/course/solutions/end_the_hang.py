from vizkit import asc


def segsum_tiler(size: int, item_bytes: int, block_batches: int, ub_bytes: int) -> tuple[int, int]:
    data_block_len = 32 // item_bytes
    budget = (ub_bytes - 320) // 128 * 8
    limit = budget // data_block_len * data_block_len  # so a row that fits still fits once it is padded
    padded = asc.ceildiv(size, data_block_len) * data_block_len
    return 1001 if size <= limit else 1000, min(block_batches * padded, limit)
