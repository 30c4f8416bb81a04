WRONG = {
    "scatter_by_owner": ("count = min(piece_len, slots - first)", "count = piece_len", "gm-out-of-bounds"),
    "scatter_guard": ("if 0 <= index < width:", "if index < width:", "buffer-overrun"),
}
