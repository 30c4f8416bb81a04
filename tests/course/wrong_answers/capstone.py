WRONG = {
    "rms_row": ("(mean_square + eps) ** -0.5", "1 / (mean_square**0.5 + eps)", "mismatch"),
    "rms_kernel": ("min(first + core_rows, rows)", "first + core_rows", "gm-out-of-bounds"),
    "rms_tiler": ("asc.ceildiv(rows, core_rows)", "chip.cores", "has no row"),
    "rms_tuned": ("(roots, work, width, count,", "(roots, work, pitch, count,", "undefined-data"),
}
