"""Faults that people really shipped, cut down to toy sizes: shares, tails, the 32-byte rule and UB's layout."""

import numpy as np
import pytest

import vizkit
from tests.analysis.findings import codes, found, load, scratch, store
from tests.kernels import gm, sync, trace_body, ub
from vizkit import asc


def counting(*shape, dtype="float32"):
    return np.arange(1, np.prod(shape) + 1).reshape(shape).astype(dtype)


def like(array):
    return vizkit.empty(array.shape, array.dtype)


def copy_rows(block_dim, at_once=False):
    def kernel(x, y, block_rows, last_rows):
        block, tile = asc.get_block_idx(), scratch(64, "tile")
        rows, start = last_rows if block == asc.get_block_num() - 1 else block_rows, block * block_rows * 8
        for offset, nbytes in [(start, rows * 32)] if at_once else [(start + 8 * row, 32) for row in range(rows)]:
            load(tile, gm(x)[offset:], nbytes)
            sync("MTE2_MTE3")
            store(gm(y)[offset:], tile, nbytes)
            sync("MTE3_MTE2")

    x = counting(9, 8)
    arguments = {"x": x, "y": like(x), "block_rows": 2, "last_rows": 9 - (block_dim - 1) * 2}
    return vizkit.launch(kernel, arguments, block_dim=block_dim, expected={"y": x})


def test_the_last_block_gets_a_negative_share():
    facts = "block 4, tile 1", "bytes [288, 320)", "bytes [0, 288)", "last_rows is -1"
    found(copy_rows(6), "gm-out-of-bounds", "writes 8 elements (32 B) past the end of y", *facts)
    facts = "block 5", "block_len = -32", "4,294,967,264 unsigned", "last_rows is -1"
    found(copy_rows(6, at_once=True), "bad-parameter", *facts)
    assert not codes(copy_rows(5))
    assert not codes(copy_rows(5, at_once=True))


def scatter_columns(fixed, atomic):
    def kernel(updates, out):
        column, tile = asc.get_block_idx() * 8, scratch(32, "tile")
        if atomic:
            asc.set_atomic_add(asc.float32)
        for row, target in enumerate((3, 1)):
            asc.data_copy(tile, gm(updates)[row * 32 + column :], 8)
            sync("MTE2_MTE3")
            asc.data_copy(gm(out)[target * 32 + column * fixed :], tile, 8)
            sync("MTE3_MTE2")
        asc.set_atomic_none()

    updates, expected = counting(2, 32), np.zeros((4, 32), "float32")
    expected[[3, 1]] = updates
    return vizkit.launch(kernel, {"updates": updates, "out": 0 * expected}, block_dim=4, expected={"out": expected})


def test_the_output_address_lacks_the_blocks_offset():
    plain, atomic = scatter_columns(False, atomic=False), scatter_columns(False, atomic=True)
    found(plain, "cross-core-race", "blocks 0 to 3", "out[3, 0:8]", "out[1, 0:8]", "asc.data_copy(gm(out)")
    found(plain, "mismatch", "Nothing wrote out[1:4:2, 8:32]")
    assert codes(atomic) == {"mismatch"}
    found(atomic, "mismatch", "blocks 0 to 3")
    assert not codes(scatter_columns(True, atomic=False))
    assert not codes(scatter_columns(True, atomic=True))


def sum_tiles(length, fixed):
    def kernel(x, total):
        tile, partial, work = scratch(256, "tile"), scratch(32, "partial"), scratch(256, "work")
        one, slot = scratch(32, "one"), 0
        for start in range(0, length // 64 * 64 + 1, 64):
            if count := min(64, length - start):
                load(tile, gm(x)[start:], count * 4)
                sync("MTE2_V")
                asc.reduce_sum(one, tile, work, count)
                partial.set_value(slot, one.get_value(0))
                sync("V_MTE2")
            slot += bool(count) or not fixed
        asc.reduce_sum(one, partial, work, slot)
        sync("V_MTE3")
        store(gm(total), one, 4)

    x = counting(length)
    return vizkit.launch(kernel, {"x": x, "total": like(x[:1])}, expected={"total": [x.sum()]})


def test_a_tail_of_length_zero_is_still_counted():
    facts = "total[0]", "bytes [16, 20) of partial", "nothing wrote", "asc.reduce_sum(one, partial"
    found(sum_tiles(256, fixed=False), "undefined-data", *facts)
    assert not codes(sum_tiles(250, fixed=False))
    assert not codes(sum_tiles(256, fixed=True))


def store_rows(width, count=None):
    def kernel(x, out):
        tile = scratch(64, "tile")
        for row in range(3 * asc.get_block_idx(), 3 * asc.get_block_idx() + 3):
            load(tile, gm(x)[row * width :], width * 4)
            sync("MTE2_MTE3")
            if count:
                asc.data_copy(gm(out)[row * width :], tile, count)
            else:
                store(gm(out)[row * width :], tile, width * 4)
            sync("MTE3_MTE2")

    x = counting(6, width)
    return vizkit.launch(kernel, {"x": x, "out": like(x)}, block_dim=2, expected={"out": x})


def test_a_counted_copy_drops_the_end_of_each_row():
    trace = store_rows(12, 12)
    assert found(trace, "truncated-copy", "48 B asked, 32 B moved, 4 elements dropped", "asc.data_copy(").count == 6
    found(trace, "unwritten-output", "out[:, 8:12]", "24 of 72")
    found(store_rows(4, 4), "truncated-copy", "0 B moved")
    found(store_rows(4, 4), "unwritten-output", "24 of 24")
    assert not codes(store_rows(8, 8)) | codes(store_rows(16, 16)) | codes(store_rows(12))


def test_rounding_the_count_up_is_no_fix():
    trace = store_rows(12, 16)
    found(trace, "cross-core-race", "blocks 0 and 1", "out[3, 0:4]")
    found(trace, "gm-out-of-bounds", "block 1, tile 2", "4 elements (16 B) past the end of out")


def copy_tokens(loaded_bytes):
    def kernel(key, cache):
        tile = scratch(64, "tile", asc.float16)
        for token in ((0, 1, 2), (3, 4))[asc.get_block_idx()]:
            with asc.tile(token=token):
                load(tile, gm(key)[token * 20 :], loaded_bytes)
                sync("MTE2_MTE3")
                store(gm(cache)[token * 20 :], tile, 40)
                sync("MTE3_MTE2")

    key = counting(5, 1, 20, dtype="float16")
    return vizkit.launch(kernel, {"key": key, "cache": like(key)}, block_dim=2, expected={"cache": key})


def test_a_rounded_up_read_runs_past_the_input():
    facts = "block 1", "token 4", "[160, 224)", "(24 B) past the end of key", "never reach an output"
    finding = found(copy_tokens(64), "gm-out-of-bounds", *facts, severity="warning")
    assert finding.count == 1
    assert vizkit.check(copy_tokens(64)) == [finding]
    assert not codes(copy_tokens(40))


def add_to_rows(count, bursts):
    def kernel(x, out):
        tile = scratch(64, "tile", asc.float16)
        load(tile, gm(x), 36 // bursts, bursts)
        sync("MTE2_V")
        asc.adds(tile, tile, 1, count)
        sync("V_MTE3")
        store(gm(out), tile, 36 // bursts, bursts)

    x = counting(2, 9, dtype="float16")
    return vizkit.launch(kernel, {"x": x, "out": like(x)}, expected={"out": x + 1})


def test_rows_are_padded_in_ub_but_treated_as_packed():
    trace = add_to_rows(18, bursts=2)
    found(trace, "mismatch", "out[1, 2:9]", "from load to store untouched", "padding", "[18, 32)")
    assert codes(trace) == {"mismatch"}
    assert not codes(add_to_rows(32, bursts=2)) | codes(add_to_rows(18, bursts=1))


@pytest.mark.parametrize("call", ["DataCopy", "Add"])
def test_a_ub_operand_starts_off_the_boundary(call):
    def run(offset):
        def body(x, y):
            tile, result = scratch(256, "tile"), scratch(256, "result")
            asc.data_copy(tile, x, 64)
            sync("MTE2_V")
            if call == "Add":
                asc.add(result, tile[offset:], tile, 8)
            sync("V_MTE3")
            for start in range(0, 64, 8):
                asc.data_copy(y[start:], result if call == "Add" else tile[offset:], 8)

        return trace_body(body)

    found(run(1), "misaligned", f"{call}'s src", "tile at element offset 1 = byte 4", "0 and 8")
    assert codes(run(1)) == {"misaligned"}
    assert not codes(run(8))


def load_everything(rows, at_once, chip):
    def kernel(x, y, rows_at_once):
        tile = scratch(rows_at_once * 64, "rows", asc.float16)
        for row in range(0, rows, rows_at_once):
            load(tile, gm(x)[row * 17 :], 34, min(rows_at_once, rows - row))
            sync("MTE2_MTE3")
            store(gm(y)[row * 17 :], tile, 34, min(rows_at_once, rows - row))
            sync("MTE3_MTE2")

    x = np.ones((rows, 17), "float16")
    return vizkit.launch(kernel, {"x": x, "y": like(x), "rows_at_once": at_once}, chip=chip)


def test_the_budget_forgets_row_padding():
    chip = vizkit.Chip(cores=1, ub_bytes=8192)
    facts = (
        "1 x 12,800 B",
        "8,192 B",
        "4,608 B over",
        "6,800 B of payload",
        "6,000 B of padding",
        "At most 128 rows fit",
    )
    trace = load_everything(200, 200, chip)
    assert vizkit.check(trace)[0] == found(trace, "ub-overflow", "init_buffer", *facts)
    found(load_everything(4000, 4000, None), "ub-overflow", "256,000 B", "136,000 B of payload")
    assert not codes(load_everything(200, 128, chip))


def cast_chunks(whole_row, wide_bytes=1024):
    def kernel(x, y, row_len):
        wide, narrow = scratch(wide_bytes, "wide"), scratch(512, "narrow", asc.float16)
        scale, _ = scratch(512, "scale", asc.float16), scratch(4096, "spare")
        asc.duplicate(scale, 2, 256)
        for start in range(0, row_len, 256):
            count = min(256, row_len - start)
            load(wide, gm(x)[start:], count * 4)
            sync("MTE2_V")
            asc.cast(narrow, wide, asc.RoundMode.CAST_NONE, row_len if whole_row else count)
            asc.mul(narrow, narrow, scale, count)
            sync("V_MTE3")
            store(gm(y)[start:], narrow, count * 2)
            asc.pipe_barrier(asc.PipeID.PIPE_ALL)

    x = counting(1000)
    return vizkit.launch(kernel, {"x": x, "y": like(x.astype("float16")), "row_len": 1000}, expected={"y": 2 * x})


def test_the_whole_rows_length_is_used_on_one_chunk():
    trace = cast_chunks(whole_row=True)
    found(trace, "buffer-overrun", "tile 0", "[0, 2,000) of narrow", "512 B", "scale and spare", "row_len = 1,000")
    assert any("[0, 4,000) of wide" in each.message and "1,024 B" in each.message for each in vizkit.check(trace))
    found(cast_chunks(False, wide_bytes=256), "buffer-overrun", "InitBuffer takes bytes")
    assert not codes(cast_chunks(whole_row=False))


def gather_rows(dtype, own_scratch):
    def kernel(src, indices, dst, copy):
        size = src.dtype.sizeof()
        source, index = ub(0, 128, src.dtype, "source"), ub(512, 32, asc.int32, "index")
        result, after = ub(1024, 32, src.dtype, "result"), ub(1024 + 32 * size, 32, src.dtype, "after")
        asc.data_copy(source, gm(src), 128)
        asc.data_copy(after, gm(src), 32)
        asc.data_copy(index, gm(indices), 32)
        sync("MTE2_V")
        for start in (0, 16):
            offsets = ub(2048, 16, asc.int32, "offsets") if own_scratch else result[start:].reinterpret_cast(asc.int32)
            asc.muls(offsets, index[start:], size, 16)
            asc.gather(result[start:], source, offsets.reinterpret_cast(asc.uint32), 0, 16)
        sync("V_MTE3")
        asc.data_copy(gm(dst), result, 32)
        asc.data_copy(gm(copy), after, 32)

    src, indices = counting(4, 32, dtype=dtype), 3 * counting(2, 16, dtype="int32")
    arguments = {"src": src, "indices": indices, "dst": like(src[:2, :16]), "copy": like(src[0])}
    return vizkit.launch(kernel, arguments, expected={"dst": src.flat[indices], "copy": src[0]})


def test_the_destination_doubles_as_scratch_for_wider_values():
    trace = gather_rows("float16", own_scratch=False)
    found(trace, "buffer-overrun", "Muls", "[32, 96) of result", "32 B past the end", "overwrite after")
    found(trace, "bad-parameter", "Gather's dst partly overlaps its src_offset", severity="warning")
    assert not codes(gather_rows("float32", own_scratch=False)) | codes(gather_rows("float16", own_scratch=True))
