from vizkit import asc
from vizkit.course.kernels.shorthand import buffer, gm, queue, sync


@asc.jit
def add_n(x: asc.GlobalAddress, y: asc.GlobalAddress, n: int) -> None:
    inputs = queue("inputs", asc.TPosition.VECIN, 1, n * 32)  # one slot, so one event id, whatever n is
    tile = inputs.alloc_tensor(x.dtype)
    for i in range(n):
        asc.data_copy(tile[i * 8 :], gm(x)[i * 8 :], 8)
    inputs.enque(tile)

    total = buffer("total", 8, y.dtype)
    asc.duplicate(total, 0, 8)
    tile = inputs.deque(x.dtype)
    for i in range(n):
        asc.add(total, total, tile[i * 8 :], 8)
    inputs.free_tensor(tile)
    sync("V_MTE3")
    asc.data_copy(gm(y), total, 8)
