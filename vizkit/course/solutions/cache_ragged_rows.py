from vizkit import asc
from vizkit.course.kernels.shorthand import buffer, gm, sync


@asc.jit
def cache_rows(
    key: asc.GlobalAddress, cache: asc.GlobalAddress, slots: asc.GlobalAddress, tokens: int, row_len: int
) -> None:
    data_block_len = 32 // key.dtype.sizeof()
    pitch = asc.ceildiv(row_len, data_block_len) * data_block_len  # each row starts on a data block
    rows = buffer("rows", tokens * pitch, key.dtype)
    one_row, no_fill = asc.DataCopyExtParams(1, row_len * key.dtype.sizeof()), asc.DataCopyPadExtParams(key.dtype)
    for token in range(tokens):
        asc.data_copy_pad(rows[token * pitch :], gm(key)[token * row_len :], one_row, no_fill)
    sync("MTE2_MTE3")
    for token in range(tokens):
        slot = gm(slots).get_value(token)
        if slot != -1:
            asc.data_copy_pad(gm(cache)[slot * row_len :], rows[token * pitch :], one_row)
