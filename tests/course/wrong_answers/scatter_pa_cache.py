WRONG = {
    "cache_ragged_rows": ("32 // key.dtype.sizeof()", "8", "misaligned"),
    "cache_merge_window": ("rows[(offset + window + k) * 16 :]", "rows[k * 16 :]", "mismatch"),
}
