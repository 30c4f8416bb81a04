WRONG = {
    "rotate_pairs": ("src1_rep_stride=0", "src1_rep_stride=8", "mismatch"),
    "rope_tile_rows": ("(1408 + 256)", "1408", "beyond UB"),
}
