WRONG = {
    "ragged_tail": ("count = min(tile_len, total_len - start)", "count = tile_len", "gm-out-of-bounds"),
}
