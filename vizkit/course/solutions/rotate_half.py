from vizkit import asc


def rotate_half(dst: asc.LocalTensor, src: asc.LocalTensor, rows: int, width: int) -> None:
    half = width // 2
    by_rows = asc.UnaryRepeatParams(dst_rep_stride=width // 8, src_rep_stride=width // 8)
    for row in range(0, rows, 255):  # repeat_times is an 8-bit field
        repeats = min(255, rows - row)
        left, right = row * width, row * width + half
        asc.muls(dst[left:], src[right:], -1.0, half, repeats, by_rows)
        asc.muls(dst[right:], src[left:], 1.0, half, repeats, by_rows)
