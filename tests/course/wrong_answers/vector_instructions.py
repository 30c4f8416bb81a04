WRONG = {
    "rotate_half": ("repeats = min(255, rows - row)", "repeats = rows - row", "does not fit its 8-bit field"),
    "quantise_to_int8": ("asc.cast(halves, shorts,", "asc.cast(halves, src,", "mismatch"),
    "softmax_rows": ("asc.ceildiv(rows, 8)", "rows // 8", "undefined-data"),
}
