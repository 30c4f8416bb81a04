import numpy as np


def transposing_indices(rows: int, cols: int, pitch: int) -> np.ndarray:
    capacity = np.arange(rows * pitch).reshape(rows, pitch)  # the unused columns are numbered too
    return capacity[:, :cols].T
