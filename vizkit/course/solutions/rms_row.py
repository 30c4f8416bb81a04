from vizkit import asc


def rms_row(y: asc.LocalTensor, x: asc.LocalTensor, work: asc.LocalTensor, width: int, eps: float) -> None:
    asc.mul(work, x, x, width)
    asc.reduce_sum(work, work, work, width)
    mean_square = work.get_value(0) / width
    asc.muls(y, x, (mean_square + eps) ** -0.5, width)
