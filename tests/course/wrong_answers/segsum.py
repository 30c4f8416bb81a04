WRONG = {
    "decay_triangle": ("0.0, row + 1)", "0.0, size)", "mismatch"),
    "end_the_hang": ("min(block_batches * padded, limit)", "min(block_batches * padded, budget)", "buffer-overrun"),
}
