from vizkit import asc
from vizkit.course.kernels.shorthand import buffer, gm, sync


@asc.jit
def store_keys(
    key: asc.GlobalAddress, slots: asc.GlobalAddress, cache: asc.GlobalAddress, tokens: int, capacity: int
) -> None:
    row = buffer("row", 16, key.dtype)
    for token in range(tokens):
        slot = gm(slots).get_value(token)
        if 0 <= slot < capacity:  # an index is data, so test it before it becomes an address
            asc.data_copy(row, gm(key)[token * 16 :], 16)
            sync("MTE2_MTE3")
            asc.data_copy(gm(cache)[slot * 16 :], row, 16)
            sync("MTE3_MTE2")
