from vizkit import asc
from vizkit.course.kernels.shorthand import buffer, gm, sync


@asc.jit
def lagged_difference(x: asc.GlobalAddress, y: asc.GlobalAddress, count: int, lag: int) -> None:
    early, late = buffer("early", count, x.dtype), buffer("late", count, x.dtype)
    exact, pad = asc.DataCopyExtParams(1, count * x.dtype.sizeof()), asc.DataCopyPadExtParams(x.dtype)
    asc.data_copy_pad(early, gm(x), exact, pad)
    asc.data_copy_pad(late, gm(x)[lag:], exact, pad)  # a GM address may fall on any element
    sync("MTE2_V")
    asc.sub(late, late, early, count)
    sync("V_MTE3")
    asc.data_copy_pad(gm(y), late, exact)
