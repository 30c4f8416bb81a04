from vizkit import asc


def rotate_pairs(
    dst: asc.LocalTensor,
    x: asc.LocalTensor,
    cos: asc.LocalTensor,
    sin: asc.LocalTensor,
    real: asc.LocalTensor,
    imag: asc.LocalTensor,
    terms: asc.LocalTensor,
    rows: int,
) -> None:
    asc.gather_mask(real, x, 1, True, rows * 64, asc.GatherMaskParams())
    asc.gather_mask(imag, x, 2, True, rows * 64, asc.GatherMaskParams())
    strides = asc.BinaryRepeatParams(dst_rep_stride=8, src0_rep_stride=4, src1_rep_stride=0)
    asc.mul(dst, real, cos, 32, rows, strides)
    asc.mul(dst[32:], imag, cos[32:], 32, rows, strides)
    asc.muls(imag, imag, -1.0, rows * 32)
    asc.mul(terms, imag, sin, 32, rows, strides)
    asc.mul(terms[32:], real, sin[32:], 32, rows, strides)
    asc.add(dst, dst, terms, rows * 64)
