"""Alibi mode: each head keeps only its latest rows.

They go to consecutive slots, straight across pages.
"""

from vizkit import asc
from vizkit.launching.tilings import TilingData
from vizkit.operators.scatter_pa_cache.core import Address, Core, Local, in_gm, sync


@asc.jit
def fully_loaded(
    key: Address,
    key_cache: Address,
    slot_mapping: Address,
    compress_lens: Address,
    seq_lens: Address,
    tiling: TilingData,
) -> None:
    """Keys 341 and 381: UB has room for every row of a head."""
    core, size = Core(key, key_cache, tiling), tiling.kHeadSize
    slots, lens = reserve_indices(core, slot_mapping)
    # The tiler sees no values, so it plans for the longest head.
    core.reserve_queue(tiling.seqLen, size)
    if core.idle:
        return
    core.load_indices(lens, compress_lens)
    core.load_indices(slots, slot_mapping)
    # The scalar unit must not read an index before it arrives.
    sync(asc.HardEvent.MTE2_S)

    for i, batch, head in core.heads():
        with asc.tile(batch=batch, head=head):
            kept = lens.get_value(i)
            oldest = in_gm(seq_lens).get_value(batch) - kept
            places = range(min(kept, tiling.seqLen))

            rows = core.queue.alloc_tensor(key.dtype)
            for k in places:
                if oldest + k >= 0:
                    source = core.source(batch, head, oldest + k)
                    core.load(rows[k * core.pitch :], source, size)
            core.queue.enque(rows)

            rows = core.queue.deque(key.dtype)
            for k in places:
                # Each row is tested alone, so a first slot
                # of -1 drops one row and not the head.
                slot = slots.get_value(i) + k
                if core.in_cache(slot) and oldest + k >= 0:
                    core.store(slot * size, rows[k * core.pitch :], size)
            core.queue.free_tensor(rows)


@asc.jit
def chunked(
    key: Address,
    key_cache: Address,
    slot_mapping: Address,
    compress_lens: Address,
    seq_lens: Address,
    tiling: TilingData,
) -> None:
    """Keys 340 and 380: one chunk of one row at a time."""
    core = Core(key, key_cache, tiling)
    slots, lens = reserve_indices(core, slot_mapping)
    core.reserve_queue(1, core.chunk_len)
    if core.idle:
        return
    core.load_indices(lens, compress_lens)
    core.load_indices(slots, slot_mapping)
    # The scalar unit must not read an index before it arrives.
    sync(asc.HardEvent.MTE2_S)

    for i, batch, head in core.heads():
        with asc.tile(batch=batch, head=head):
            kept = lens.get_value(i)
            oldest = in_gm(seq_lens).get_value(batch) - kept
            for k in range(min(kept, tiling.seqLen)):
                slot = slots.get_value(i) + k
                if core.in_cache(slot) and oldest + k >= 0:
                    core.relay(slot, core.source(batch, head, oldest + k))


def reserve_indices(core: Core, indices: Address) -> tuple[Local, Local]:
    slots = core.reserve_indices("slotMappingBuf", indices)
    return slots, core.reserve_indices("compressLensBuf", indices)
