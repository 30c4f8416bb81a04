from vizkit import asc


def values_above(dst: asc.LocalTensor, src: asc.LocalTensor, bits: asc.LocalTensor, count: int, limit: float) -> None:
    whole = asc.ceildiv(count, 64) * 64  # a compare takes whole repeats
    asc.compare_scalar(bits, src, limit, asc.CMPMODE.GT, whole)
    asc.gather_mask(dst, src, bits, True, count, asc.GatherMaskParams())  # it never sees the padding's bits
