from vizkit import asc
from vizkit.course.kernels.shorthand import buffer, gm, sync


@asc.jit
def scatter_rows(
    var: asc.GlobalAddress, indices: asc.GlobalAddress, updates: asc.GlobalAddress, rows: int, width: int, hits: int
) -> None:
    table = buffer("table", rows * width, var.dtype)
    places, values = buffer("places", rows * hits, indices.dtype), buffer("values", rows * hits, updates.dtype)
    every_slot, every_hit = asc.DataCopyExtParams(1, 4 * rows * width), asc.DataCopyExtParams(1, 4 * rows * hits)
    asc.data_copy_pad(table, gm(var), every_slot, asc.DataCopyPadExtParams(var.dtype))
    asc.data_copy_pad(places, gm(indices), every_hit, asc.DataCopyPadExtParams(indices.dtype))
    asc.data_copy_pad(values, gm(updates), every_hit, asc.DataCopyPadExtParams(updates.dtype))
    sync("MTE2_S")
    for row in range(rows):
        for k in range(hits):
            index = places.get_value(row * hits + k)
            if index < 0:
                index += width
            if 0 <= index < width:  # the row's bounds: the buffer holds other rows too
                table.set_value(row * width + index, values.get_value(row * hits + k))
    sync("S_MTE3")
    asc.data_copy_pad(gm(var), table, every_slot)
