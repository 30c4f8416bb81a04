from vizkit import asc


def quantise(
    dst: asc.LocalTensor, src: asc.LocalTensor, shorts: asc.LocalTensor, halves: asc.LocalTensor, count: int
) -> None:
    # Round once, while the value is exact. Every whole number that int8 can hold passes through float16 unchanged.
    asc.cast(shorts, src, asc.RoundMode.CAST_ROUND, count)
    asc.cast(halves, shorts, asc.RoundMode.CAST_NONE, count)
    asc.cast(dst, halves, asc.RoundMode.CAST_ROUND, count)
