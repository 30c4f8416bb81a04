"""Rope mode: a window of each head's rows becomes their mean.

The prefix, the mean and the suffix go to consecutive slots.
The queue orders MTE2 and MTE3 but not the vector unit, so each
hand-over to or from that is a flag placed by hand.
"""

from collections.abc import Callable
from dataclasses import dataclass

from vizkit import asc
from vizkit.launching.tilings import TilingData
from vizkit.operators.scatter_pa_cache.core import Address, Core, Local, in_gm, sync

Flag = asc.HardEvent


@asc.jit
def fully_loaded(
    key: Address,
    key_cache: Address,
    slot_mapping: Address,
    compress_lens: Address,
    compress_seq_offset: Address,
    seq_lens: Address,
    tiling: TilingData,
    fix_suffix: bool,
) -> None:
    """Keys 241 and 281: UB has room for every row of a head."""
    core, size = Core(key, key_cache, tiling), tiling.kHeadSize
    slots = core.reserve_indices("slotMappingBuf", slot_mapping)
    offsets = core.reserve_indices("compressSeqOffsetBuf", slot_mapping)
    core.reserve_indices("seqLensBuf", slot_mapping)  # never used
    lens = core.reserve_indices("compressLensBuf", slot_mapping)
    mean = Mean(core, size)
    core.reserve_queue(tiling.seqLen, size)
    if core.idle:
        return
    core.load_indices(offsets, compress_seq_offset)
    core.load_indices(lens, compress_lens)
    core.load_indices(slots, slot_mapping)
    # The scalar unit must not read an index before it arrives.
    sync(Flag.MTE2_S)

    def load_rows(first_row: int, count: int) -> None:
        rows = core.queue.alloc_tensor(key.dtype)
        for k in range(count):
            source = core.source(batch, head, first_row + k)
            core.load(rows[k * core.pitch :], source, size)
        core.queue.enque(rows)

    def copy_rows(first_row: int, count: int, slots_used: int) -> None:
        count = min(count, tiling.seqLen)
        load_rows(first_row, count)
        rows = core.queue.deque(key.dtype)
        slot = slots.get_value(i) + slots_used
        for k in range(count):
            if core.in_cache(slot + k):
                core.store((slot + k) * size, rows[k * core.pitch :], size)
        core.queue.free_tensor(rows)

    def merge_rows(first_row: int, count: int) -> None:
        mean.start(count, size)
        load_rows(first_row, count)
        sync(Flag.MTE2_V)
        rows = core.queue.deque(key.dtype)
        for k in range(count):
            mean.add(rows[k * core.pitch :], size)
        mean.divide(size)
        slot = slots.get_value(i) + first_row
        if core.in_cache(slot):
            result = mean.narrow(rows, size) if mean.widens else mean.sum
            sync(Flag.V_MTE3)
            core.store(slot * size, result, size)
        # The next mean must not clear a sum that is being stored.
        sync(Flag.MTE3_V)
        core.queue.free_tensor(rows)

    steps = Steps(core, offsets, lens, in_gm(seq_lens), copy_rows, merge_rows)
    for i, batch, head in core.heads():
        steps.compress(i, batch, head, fix_suffix)


@asc.jit
def chunked(
    key: Address,
    key_cache: Address,
    slot_mapping: Address,
    compress_lens: Address,
    compress_seq_offset: Address,
    seq_lens: Address,
    tiling: TilingData,
    fix_suffix: bool,
) -> None:
    """Keys 240 and 280: one chunk of one row at a time."""
    core = Core(key, key_cache, tiling)
    # Scalar reads of GM need no buffer and no flag.
    slots = in_gm(slot_mapping + core.first)
    offsets = in_gm(compress_seq_offset + core.first)
    lens = in_gm(compress_lens + core.first)
    mean = Mean(core, core.chunk_len)
    core.reserve_queue(1, core.chunk_len)
    if core.idle:
        return

    def copy_rows(first_row: int, count: int, slots_used: int) -> None:
        slot = slots.get_value(i) + slots_used
        for k in range(min(count, tiling.seqLen)):
            if core.in_cache(slot + k):
                core.relay(slot + k, core.source(batch, head, first_row + k))

    def merge_rows(first_row: int, count: int) -> None:
        slot = slots.get_value(i) + first_row
        if not core.in_cache(slot):
            return
        for start, size in core.chunks():
            mean.start(count, size)
            for k in range(count):
                # A load must not replace a row that V still reads.
                sync(Flag.V_MTE2)
                source = core.source(batch, head, first_row + k)
                row = core.fetch(source + start, size)
                sync(Flag.MTE2_V)
                mean.add(row, size)
                core.queue.free_tensor(row)
            mean.divide(size)

            result = mean.sum
            if mean.widens:
                result = mean.narrow(core.queue.alloc_tensor(key.dtype), size)
            sync(Flag.V_MTE3)
            core.store(slot * tiling.kHeadSize + start, result, size)
            if mean.widens:
                core.queue.free_tensor(result)
            # The next mean must not clear a sum that is being stored.
            sync(Flag.MTE3_V)

    steps = Steps(core, offsets, lens, in_gm(seq_lens), copy_rows, merge_rows)
    for i, batch, head in core.heads():
        steps.compress(i, batch, head, fix_suffix)


@dataclass
class Steps:
    """The three parts of a head, whichever way its rows move."""

    core: Core
    offsets: Local | asc.GlobalTensor
    lens: Local | asc.GlobalTensor
    seq_lens: asc.GlobalTensor
    copy_rows: Callable[[int, int, int], None]
    merge_rows: Callable[[int, int], None]

    def compress(self, i: int, batch: int, head: int, fix_suffix: bool) -> None:
        with asc.tile(batch=batch, head=head, part="prefix"):
            offset = self.offsets.get_value(i)
            self.copy_rows(0, offset, 0)
        with asc.tile(batch=batch, head=head, part="mean"):
            window = self.lens.get_value(i)
            end = min(offset + window, self.core.tiling.seqLen)
            if end > offset:
                self.merge_rows(offset, end - offset)
        with asc.tile(batch=batch, head=head, part="suffix"):
            length = self.seq_lens.get_value(batch)
            left = length - window - self.offsets.get_value(i)
            if left > 0:
                # Suspected bug: upstream starts again at row 0.
                first_row = offset + window if fix_suffix else 0
                self.copy_rows(first_row, left, offset + 1)


class Mean:
    """Sums are 32-bit: a narrower one would round or overflow."""

    def __init__(self, core: Core, length: int) -> None:
        signed = core.dtype in (asc.int8, asc.int16, asc.int32)
        whole = asc.int32 if signed else asc.uint32
        wide = asc.float32 if core.dtype.floating else whole
        self.widens = core.item_bytes < 4
        self.sum = core.reserve("tmpBuf", wide, length)
        self.divisor = core.reserve("divideBuf", wide, length)
        self.wide_row = core.reserve("castBuf", wide, length)

    def start(self, count: int, size: int) -> None:
        asc.duplicate(self.sum, 0, size)
        # Div takes two vectors, so the count fills one.
        asc.duplicate(self.divisor, count, size)

    def add(self, row: Local, size: int) -> None:
        if self.widens:
            asc.cast(self.wide_row, row, asc.RoundMode.CAST_NONE, size)
            row = self.wide_row
        asc.add(self.sum, self.sum, row, size)

    def divide(self, size: int) -> None:
        asc.div(self.sum, self.sum, self.divisor, size)

    def narrow(self, result: Local, size: int) -> Local:
        if result.dtype.floating:
            asc.cast(result, self.sum, asc.RoundMode.CAST_RINT, size)
        else:  # a mean fits its type, so its low bytes are all of it
            asc.store_packed(result, self.sum, size)
        return result
