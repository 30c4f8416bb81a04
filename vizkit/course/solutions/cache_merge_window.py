from vizkit import asc
from vizkit.course.kernels.shorthand import buffer, gm, sync


@asc.jit
def compress(
    key: asc.GlobalAddress, cache: asc.GlobalAddress, slot: int, length: int, offset: int, window: int
) -> None:
    rows, mean = buffer("rows", length * 16, key.dtype), buffer("mean", 16, key.dtype)
    total, divisor, wide = (buffer(name, 16, asc.float32) for name in ("total", "divisor", "wide"))
    asc.data_copy(rows, gm(key), length * 16)
    sync("MTE2_V")

    asc.duplicate(total, 0, 16)
    asc.duplicate(divisor, window, 16)
    for k in range(offset, offset + window):
        asc.cast(wide, rows[k * 16 :], asc.RoundMode.CAST_NONE, 16)
        asc.add(total, total, wide, 16)
    asc.div(total, total, divisor, 16)
    asc.cast(mean, total, asc.RoundMode.CAST_RINT, 16)
    sync("V_MTE3")

    for k in range(offset):
        asc.data_copy(gm(cache)[(slot + k) * 16 :], rows[k * 16 :], 16)
    asc.data_copy(gm(cache)[(slot + offset) * 16 :], mean, 16)
    for k in range(length - offset - window):
        asc.data_copy(gm(cache)[(slot + offset + 1 + k) * 16 :], rows[(offset + window + k) * 16 :], 16)
