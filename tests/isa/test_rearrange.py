"""GatherMask, Gather, Brcb, Copy and the transposes."""

import numpy as np
import pytest

import vizkit
from tests.isa.bench import full, iota, run, same
from vizkit import asc


def compacted(src, pattern, mask, params):
    """Counter mode where there is a mask."""

    def body(dst, src, words):
        chosen = pattern if isinstance(pattern, int) else words
        return asc.gather_mask(dst, src, chosen, bool(mask), mask, asc.GatherMaskParams(*params))

    out = run(body, dst=full(256, src.dtype), src=src, words=np.array(pattern, np.uint32).ravel())
    assert (out.dst[out.returned :] == -1).all()
    return out.dst[: out.returned].tolist()


@pytest.mark.parametrize(
    ("pattern", "kept"),
    list(enumerate([[0, 2, 4, 6, 8], [1, 3, 5, 7, 9], [0, 4, 8], [1, 5, 9], [2, 6], [3, 7], [*range(10)]], 1)),
)
def test_built_in_patterns(pattern, kept):
    assert compacted(iota(64), pattern, 10, (1, 1, 8, 0)) == kept


def test_gather_mask_repeats_and_strides():
    assert compacted(iota(256, "int32", 1), 2, 0, (1, 4, 8, 0)) == [*range(2, 257, 2)]
    assert compacted(iota(256, "float16"), 1, 192, (1, 1, 8, 0)) == [*range(0, 192, 2)]
    assert compacted(iota(64), 1, 5, (1, 3, 2, 0)) == [0, 2, 4, 16, 18, 20, 32, 34, 36]
    assert compacted(iota(128), 3, 0, (2, 1, 8, 0)) == [start + at for start in range(0, 128, 16) for at in (0, 4)]


def test_pattern_tensors():
    words = [0x8005, 0, 0xFF, 0, 0, 0, 0, 0, 2, 0]
    assert compacted(iota(128), words, 0, (1, 2, 8, 1)) == [0, 2, 15, 65]
    assert compacted(iota(128), words, 0, (1, 2, 8, 0)) == [0, 2, 15, 64, 66, 79]
    row = [lane for lane in range(70) if lane % 4 in (0, 3)]
    assert compacted(iota(128), [0x99999999] * 8, 70, (1, 2, 4, 0)) == row + [32 + lane for lane in row]


def gathered(src, offsets, base, *extent):
    offsets = np.array(offsets).astype(np.uint32)
    extent = extent or (offsets.size,)
    return run(
        lambda dst, src, at: asc.gather(dst, src, at, base, *extent), dst=full(128, src.dtype), src=src, at=offsets
    )


def test_gather_takes_byte_offsets():
    same(gathered(iota(128, "float16"), range(254, -1, -2), 0).dst, range(127, -1, -1))
    out = gathered(10 * iota(16), [0, 12, 4, 4], 8)
    same(out.dst[:5], [20, 50, 30, 30, -1])
    assert out.events[0].reads[0].offsets == (8, 20, 12, 12)
    assert not out.problems
    assert "src_offset[1] = 3 is not a multiple of 4" in gathered(iota(16), [0, 3], 0).problems


def test_gather_repeat_form():
    out = gathered(iota(128), range(508, -1, -4), 0, 3, 2, 1)
    same(out.dst[:12], [127, 126, 125, -1, -1, -1, -1, -1, 63, 62, 61, -1])


def test_gather_may_overwrite_its_own_offsets():
    out = run(
        lambda at, src: asc.gather(at, src, at.reinterpret_cast(asc.uint32), 0, 128),
        at=4 * iota(128, "int32")[::-1],
        src=iota(128, "int32"),
    )
    same(out.at, range(127, -1, -1))


def test_an_undefined_offset_reaches_an_address():
    unset = vizkit.empty((8,), "uint32")
    out = run(lambda dst, src, at: asc.gather(dst, src, at, 0, 8), dst=full(8), src=iota(8), at=unset)
    assert out.events[0].index in out.trace.recording.taints.event
    assert not out.defined["dst"].any()
    assert not out.problems


def test_brcb_fills_a_data_block_with_each_element():
    out = run(
        lambda dst, src: asc.brcb(dst, src, 2, asc.BrcbRepeatParams(1, 8)),
        dst=full(256, "float16"),
        src=iota(16, "float16", 1),
    )
    same(out.dst, np.repeat(range(1, 17), 16))
    out = run(lambda dst, src: asc.brcb(dst, src, 1, asc.BrcbRepeatParams(2, 16)), dst=full(128), src=iota(8, first=1))
    same(out.dst.reshape(8, 16), [[value] * 8 + [-1] * 8 for value in range(1, 9)])


def test_copy_broadcasts_a_row():
    out = run(lambda dst, src: asc.copy(dst, src, 16, 3, asc.CopyRepeatParams(1, 1, 2, 0)), dst=full(48), src=iota(16))
    same(out.dst, [*range(16)] * 3)


def test_transpose_in_place():
    same(run(lambda x: asc.transpose(x, x), x=iota(256, "float16")).x, iota(256).reshape(16, 16).T.ravel())


@pytest.mark.parametrize("dtype", ["int16", "float32"])
def test_trans_data_turns_nchw_into_nc1hwc0(dtype):
    plane, per_block = 32, 32 // np.dtype(dtype).itemsize

    def body(dst, src):
        params = asc.TransDataTo5HDParams(repeat_times=plane // per_block, dst_rep_stride=16, src_rep_stride=1)
        asc.trans_data_to_5hd([dst[i * per_block :] for i in range(16)], [src[i * plane :] for i in range(16)], params)

    same(run(body, dst=full(512, dtype), src=iota(512, dtype)).dst, iota(512).reshape(16, plane).T.ravel())


def test_trans_data_moves_half_blocks_of_bytes_and_a_lone_repeat_starts_one_stride_on():
    def body(dst, src):
        rows = ([tensor[32 * i :] for i in range(16)] for tensor in (dst, src))
        asc.trans_data_to_5hd(*rows, asc.TransDataTo5HDParams(False, True, 1, 1, 0))

    src = np.random.default_rng(0).integers(0, 100, (16, 32), np.int8)
    expected = np.full((17, 32), -1)
    expected[1:, :16] = src[:, 16:].T
    same(run(body, dst=full(17 * 32, "int8"), src=src).dst, expected.ravel())
