"""Library calls, workspaces, tiling structs and scalar helpers."""

import numpy as np
import pytest

import vizkit
from tests.isa.bench import full, iota, run, same
from vizkit import asc


@pytest.mark.parametrize("dtype", ["float16", "int32"])
@pytest.mark.parametrize("count", [0, 5, 8, 21, 64, 128, 300])
def test_create_vec_index(dtype, count):
    out = run(lambda dst: asc.create_vec_index(dst, -3, count), dst=full(320, dtype, 999))
    same(out.dst, [*range(-3, count - 3), *[999] * (320 - count)])
    assert {event.parent for event in out.events} == {"CreateVecIndex"}
    assert not out.problems


@pytest.mark.parametrize("mask", [20, [(1 << 20) - 1, 0]])
def test_create_vec_index_repeat_form(mask):
    expected = np.full(256, -1)
    for repeat in range(2):
        for lane in range(20):
            expected[128 * repeat + lane // 8 * 16 + lane % 8] = 64 * repeat + lane
    same(run(lambda dst: asc.create_vec_index(dst, 0, mask, 2, 2, 16), dst=full(256)).dst, expected)


@pytest.mark.parametrize(("count", "written"), [(5, 5), (9, 16), (131, 136)])
def test_arith_progression_writes_whole_data_blocks(count, written):
    out = run(lambda dst: asc.arith_progression(dst, 1, 0.5, count), dst=full(160))
    same(out.dst, [*(1 + iota(written) / 2), *[-1] * (160 - written)])


@pytest.mark.parametrize(
    ("call", "after_the_flag"),
    [(asc.init_output, ["DataCopyPad"] * 3), (asc.init_global_memory, ["DataCopyPad", "PipeBarrier"])],
)
def test_filling_gm_goes_through_spare_ub(call, after_the_flag):
    out = run(lambda kept, gm: call(gm[1:], 5001, 7), kept=iota(8), gm=full(5004))
    same(out.gm, [-1, *[7] * 5001, -1, -1])
    same(out.kept, iota(8))
    assert [event.name for event in out.events] == ["Duplicate", "SetFlag", "WaitFlag", *after_the_flag]
    assert len({event.parent for event in out.events}) == 1
    assert out.trace.events[-1].parent is None


def test_filling_gm_takes_no_more_ub_than_is_left():
    out = run(lambda kept, gm: asc.init_output(gm, 100), chip=vizkit.Chip(1, 128), kept=iota(8), gm=full(100))
    same(out.gm, [0] * 100)
    assert out.events[0].writes[0].nbytes == 96


def test_blocks_meet_in_the_workspace():
    def kernel(y, workspace):
        asc.set_sys_workspace(workspace)
        shared, result = asc.GlobalTensor(), asc.GlobalTensor()
        shared.set_global_buffer(asc.get_user_workspace(asc.get_sys_workspace()).reinterpret_cast(asc.int32))
        result.set_global_buffer(y)
        block = asc.get_block_idx()
        shared.set_value(16 * block, block + 1)
        asc.data_cache_clean_and_invalid(asc.CacheLine.SINGLE_CACHE_LINE, shared[16 * block :])
        asc.sync_all()
        asc.data_cache_clean_and_invalid(asc.CacheLine.ENTIRE_DATA_CACHE, asc.DcciDst.CACHELINE_OUT, shared)
        result.set_value(16 * block, shared.get_value(16 * (1 - block)))

    trace = vizkit.launch(kernel, {"y": full(32, "int32"), "workspace": vizkit.empty((128,), "uint8")}, block_dim=2)
    same(trace.outputs["y"][::16], [2, 1])
    cleans = [event for event in trace.events if event.name == "DataCacheCleanAndInvalid" and event.block == 1]
    assert [event.params["entire"] for event in cleans] == [False, True]
    assert trace.recording.places(cleans[0].index)[0][1] == 64


class Rows(asc.Struct):
    count = asc.Field(asc.uint8, default=1)


class Tiling(asc.Struct):
    scale = asc.Field(dtype=asc.float32, name="scaleValue")
    rows = asc.StructField(Rows)


def test_a_struct_holds_what_its_fields_can():
    tiling = Tiling(scale=0.1, rows=Rows(count=300))
    assert (tiling.scale, tiling.rows.count) == (float(np.float32(0.1)), 44)
    Tiling(scale=1).rows.count = 9
    assert Tiling(scale=1).rows.count == 1
    with pytest.raises(vizkit.InputError, match="needs a value for scale"):
        Tiling()
    with pytest.raises(vizkit.InputError, match="Did you mean scale"):
        Tiling(scael=1)


def test_scalar_helpers(capsys):
    def body(x):
        asc.printf("block %lu of %d: %.1f, 100%%\n", asc.get_block_idx(), asc.get_block_num(), x.get_value(3))
        counts = asc.array(asc.int8, 2)
        counts[1] += 200
        with pytest.raises(IndexError):
            counts[-1]
        return [*counts, asc.scalar_cast(2.5, asc.int32, asc.RoundMode.CAST_ROUND), asc.to_float(asc.to_bfloat16(257))]

    assert run(body, x=iota(8)).returned == [0, -56, 3, 256]
    assert capsys.readouterr().out == "block 0 of 1: 3.0, 100%\n"
