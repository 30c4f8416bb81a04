WRONG = {
    "clinic_window": ("asc.sub(late, late, early, count)", "asc.sub(late, early[lag:], early, count)", "y["),
    "clinic_budget": (
        "-(-width * x.dtype.itemsize // 32) * 32",
        "(width * x.dtype.itemsize // 32 + 1) * 32",
        "2 tiles",
    ),
    "clinic_slots": ("0 <= slot < capacity", "slot != -1", "gm-out-of-bounds"),
    "clinic_add_n": ("1, n * 32)", "1, 8 * 32)", "buffer-overrun"),
}
