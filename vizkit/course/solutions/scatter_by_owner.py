from vizkit import asc
from vizkit.course.kernels.shorthand import buffer, gm, sync


@asc.jit
def histogram(
    var: asc.GlobalAddress,
    indices: asc.GlobalAddress,
    updates: asc.GlobalAddress,
    slots: int,
    hits: int,
    piece_len: int,
) -> None:
    first = asc.get_block_idx() * piece_len
    count = min(piece_len, slots - first)
    totals = buffer("totals", count, var.dtype)
    places, terms = buffer("places", hits, indices.dtype), buffer("terms", hits, updates.dtype)
    piece, every_hit = asc.DataCopyExtParams(1, 4 * count), asc.DataCopyExtParams(1, 4 * hits)
    asc.data_copy_pad(totals, gm(var)[first:], piece, asc.DataCopyPadExtParams(var.dtype))
    asc.data_copy_pad(places, gm(indices), every_hit, asc.DataCopyPadExtParams(indices.dtype))
    asc.data_copy_pad(terms, gm(updates), every_hit, asc.DataCopyPadExtParams(updates.dtype))
    sync("MTE2_S")
    for k in range(hits):  # all of them: any one may name a slot of this piece
        place = places.get_value(k) - first
        if 0 <= place < count:
            totals.set_value(place, totals.get_value(place) + terms.get_value(k))
    sync("S_MTE3")
    asc.data_copy_pad(gm(var)[first:], totals, piece)
