WRONG = {
    "transpose_by_index": ("capacity[:, :cols].T", "np.arange(rows * cols).reshape(rows, cols).T", "undefined-data"),
    "values_above": ("True, count,", "True, whole,", "buffer-overrun"),
}
