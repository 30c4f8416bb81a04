"""Faults that people really shipped, cut down to toy sizes: integers, addresses, ordering, queues and precision."""

import numpy as np
import pytest

import vizkit
from tests.analysis.findings import codes, found, load, queue, scratch, store
from tests.kernels import gm, sync, trace_body
from vizkit import asc


def fill_batches(offset_type):
    def kernel(y):
        tile = scratch(8192, "tile", asc.float16)
        asc.duplicate(tile, 0, 4096)
        sync("V_MTE3")
        for batch in range(9):
            with asc.tile(batch=batch):
                asc.data_copy(gm(y)[asc.number(batch * 64 * 64, offset_type) :], tile, 4096)

    return vizkit.launch(kernel, {"y": vizkit.empty((9, 64, 64), "float16")})


def test_a_wide_offset_passes_through_a_narrow_integer():
    trace = fill_batches(asc.int16)
    found(trace, "gm-out-of-bounds", "batch 8", "before the start of y", "-32768", "32,768", "int16")
    found(trace, "unwritten-output", "y[8, :, :]")
    assert not codes(fill_batches(asc.int64))


def zero(length, most_repeats=1000):
    def body(x, y):
        zeros = scratch(length * 4, "zeros")
        for done in range(0, length // 64, most_repeats):
            asc.duplicate(zeros[done * 64 :], 0, 64, min(most_repeats, length // 64 - done), 1, 8)
        sync("V_MTE3")
        asc.data_copy(y, zeros, length)

    return trace_body(body, length)


def test_the_repeat_count_exceeds_255():
    trace = zero(16_640)
    found(trace, "bad-parameter", "260", "255", " 4", "asc.duplicate(")
    found(trace, "undefined-data", "16,384 of 16,640", "y[256:16640]", "bytes [1,024, 66,560) of zeros")
    found(zero(16_384), "undefined-data", "16,384 of 16,384", "bytes [0, 65,536) of zeros")
    assert not codes(zero(16_320)) | codes(zero(16_640, most_repeats=255))


def scatter_slots(guarded):
    def kernel(key, slots, cache):
        tile = scratch(32, "tile", asc.float16)
        for token in range(2 * asc.get_block_idx(), 2 * asc.get_block_idx() + 2):
            slot = gm(slots).get_value(token)
            if 0 <= slot < 8 or not guarded:
                asc.data_copy(tile, gm(key)[token * 16 :], 16)
                sync("MTE2_MTE3")
                asc.data_copy(gm(cache)[slot * 16 :], tile, 16)
                sync("MTE3_MTE2")

    key, cache = np.ones((4, 1, 16), "float16"), np.zeros((2, 4, 1, 16), "float16")
    return vizkit.launch(kernel, {"key": key, "slots": np.int32([5, -1, 0, 8]), "cache": cache}, block_dim=2)


def test_a_padding_slot_is_used_as_an_address():
    trace = scatter_slots(guarded=False)
    found(trace, "gm-out-of-bounds", "block 0", "[-32, 0)", "slots[1] is -1")
    found(trace, "gm-out-of-bounds", "block 1", "[256, 288)", "slots[3] is 8")
    assert not trace.outputs["cache"][1, 3].any()
    assert not codes(scatter_slots(guarded=True))


def scale_through(cure, length=256, **options):
    def body(x, y):
        loaded, scaled, result = queue(name="loaded"), queue("VECOUT", name="scaled"), scratch(256, "result")
        for start in range(0, length, 64):
            tile = loaded.alloc_tensor(asc.float32)
            asc.data_copy(tile, x[start:], 64)
            loaded.enque(tile)
            tile = loaded.deque(asc.float32)
            result = scaled.alloc_tensor(asc.float32) if cure == "queue" else result
            asc.muls(result, tile, 2, 64)
            loaded.free_tensor(tile)
            if cure == "queue":
                scaled.enque(result)
                asc.data_copy(y[start:], scaled.deque(asc.float32), 64)
                scaled.free_tensor(result)
                continue
            sync("V_MTE3")
            asc.data_copy(y[start:], result, 64)
            if cure == "flag":
                sync("MTE3_V")

    return trace_body(body, length, **options)


@pytest.mark.parametrize("auto_sync", [True, False])
def test_the_next_tile_overwrites_a_buffer_still_being_stored(auto_sync):
    facts = "MTE3_V", "bytes [0, 256) of result", "tile 1", "tile 0", "asc.muls(", "asc.data_copy(y"
    found(scale_through(None, auto_sync=auto_sync), "pipe-race", *facts)
    for cure, length in ((None, 64), ("flag", 256), ("queue", 256)):
        assert not codes(scale_through(cure, length, auto_sync=auto_sync))


def read_result(between, auto_sync=False):
    def body(x, y):
        tile = scratch(256, "tile")
        asc.duplicate(tile, 3, 64)
        between()
        tile.get_value(0)
        sync("V_MTE3")
        asc.data_copy(y, tile, 64)

    return trace_body(body, auto_sync=auto_sync)


def test_the_scalar_unit_reads_a_vector_result_too_early():
    for between in (lambda: None, lambda: asc.pipe_barrier(asc.PipeID.PIPE_V)):
        found(read_result(between), "pipe-race", "V_S", "tile.get_value(0)", "asc.duplicate(")
        assert not codes(read_result(between, auto_sync=True))
    assert not codes(read_result(lambda: sync("V_S")))


def mark_blocks(spacing, through_ub=False):
    def kernel(out):
        block, tile = asc.get_block_idx(), scratch(32, "tile", asc.int32)
        if through_ub:
            tile.set_value(0, block)
            store(gm(out)[block * spacing :], tile, 4)
        else:
            gm(out).set_value(block * spacing, block)

    return vizkit.launch(kernel, {"out": np.zeros(16 * spacing, "int32")}, block_dim=16)


def test_scalar_stores_from_several_cores_share_a_cache_line():
    found(mark_blocks(1), "cross-core-race", "16 blocks", "bytes [0, 64)", "set_value(block * spacing")
    found(mark_blocks(8), "cross-core-race", "2 blocks", "bytes [0, 64)")
    assert not codes(mark_blocks(16)) | codes(mark_blocks(1, through_ub=True))


def add_inputs(queues, each):
    def body(x, y):
        inputs = [queue(nbytes=256 * each, name=f"in{number}") for number in range(queues)]
        total, tiles = scratch(256, "total"), [one.alloc_tensor(asc.float32) for one in inputs]
        for one, tile in zip(inputs, tiles, strict=True):
            for part in range(each):
                asc.data_copy(tile[64 * part :], x, 64)
            one.enque(tile)
        asc.duplicate(total, 0, 64)
        for one in inputs:
            tile = one.deque(asc.float32)
            for part in range(each):
                asc.add(total, total, tile[64 * part :], 64)
            one.free_tensor(tile)
        sync("V_MTE3")
        asc.data_copy(y, total, 64)

    return trace_body(body)


def test_too_many_queue_buffers_at_one_position():
    trace = add_inputs(9, 1)
    found(trace, "queue-misuse", "9 buffers are live at VECIN", "limit is 8", *(f"in{each}" for each in range(9)))
    found(trace, "hang", "in8")
    assert not codes(add_inputs(3, 3)) | codes(add_inputs(8, 1))


def test_a_forgotten_free_names_the_tile_that_holds_the_slot():
    def body(x, y):
        tiles = queue()
        for start in (0, 32):
            with asc.tile(start=start):
                asc.data_copy(tiles.alloc_tensor(asc.float32), x[start:], 32)

    found(trace_body(body), "queue-misuse", "no free slot in tiles", "held since: block 0, tile 0", "FreeTensor")


def accumulate(dtype):
    def kernel(updates, out):
        target, update = scratch(32, "target", asc.float16), scratch(128, "update", asc.float16)
        asc.data_copy(target, gm(out), 16)
        load(update, gm(updates), 128)
        sync("MTE2_V")
        total = target if dtype is asc.float16 else scratch(64, "total")
        if total is not target:
            asc.cast(total, target, asc.RoundMode.CAST_NONE, 16)
        for at in range(64):
            asc.adds(total, total, update.get_value(at), 1)
        if total is not target:
            asc.cast(target, total, asc.RoundMode.CAST_RINT, 16)
        sync("V_MTE3")
        asc.data_copy(gm(out), target, 16)

    out = np.full((1, 16), 2048, "float16")
    expected = out + 64 * (np.arange(16) == 0)
    return vizkit.launch(kernel, {"updates": np.ones(64, "float16"), "out": out}, expected={"out": expected})


def test_accumulating_in_half_precision():
    trace = accumulate(asc.float16)
    found(trace, "mismatch", "out[0, 0] is 2048, expected 2112", "64 of its 64 float16 additions changed nothing")
    assert codes(trace) == {"mismatch"}
    assert not codes(accumulate(asc.float32))
