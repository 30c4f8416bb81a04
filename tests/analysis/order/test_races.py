import numpy as np
import pytest

import vizkit
from tests.kernels import sync, trace_body, ub
from vizkit import asc

# `in x` and `out x` copy from and to GM bytes of their own, `V x>y` computes y from x, and `A_B` is a set and its wait.
# The verdicts, with auto-sync and without, follow from the rules in Ascend C's synchronisation guide.
PROGRAMS = [
    ("in x; V x>y", "RAW", "RAW"),
    ("in x; MTE2_V; V x>y; V_MTE3; out y", "", ""),
    ("in x; barrier MTE2; V x>y", "RAW", "RAW"),
    ("in x; barrier ALL; V x>y", "", ""),
    ("in x; MTE2_V; out x", "RAW", "RAW"),
    ("in x; MTE2_V; V_MTE3; out x", "", ""),
    ("in x; MTE2_V; V x>y; in x", "WAR WAW", "WAR WAW"),
    ("in x; MTE2_V; V x>y; V_MTE2; in x", "", ""),
    ("in x; MTE2_V; V x>y; V_S; in x", "", ""),
    ("in x; in x", "WAW", "WAW"),
    ("V x>y; V_MTE3; out y; V x>y", "WAR", "WAR WAW"),
    ("V x>y; V y>z", "", "RAW"),
    ("in x; MTE2_V; get x", "", "RAW"),
    ("set x; out x", "", "RAW"),
    ("set x; S_MTE3; out x", "", ""),
]


def races(trace):
    return [finding for finding in vizkit.check(trace) if finding.code == "pipe-race"]


def kinds(trace):
    return sorted(kind for finding in races(trace) for kind in ("RAW", "WAR", "WAW") if f"({kind}," in finding.message)


def interpret(program, source, target):
    tiles = {name: ub(32 * at, 8, name=name) for at, name in enumerate("xyz")}
    for at, step in enumerate(program.split("; ")):
        match step.replace(">", " ").split():
            case ["in", name]:
                asc.data_copy(tiles[name], source[8 * at :], 8)
            case ["out", name]:
                asc.data_copy(target[8 * at :], tiles[name], 8)
            case ["V", read, written]:
                asc.adds(tiles[written], tiles[read], 1.0, 8)
            case ["get", name]:
                tiles[name].get_value(0)
            case ["set", name]:
                tiles[name].set_value(0, 1.0)
            case ["barrier", pipe]:
                asc.pipe_barrier(asc.PipeID[f"PIPE_{pipe}"])
            case [flag]:
                sync(flag)


@pytest.mark.parametrize("auto_sync", [True, False])
@pytest.mark.parametrize(("program", "relaxed", "strict"), PROGRAMS)
def test_verdicts(program, relaxed, strict, auto_sync):
    trace = trace_body(lambda x, y: interpret(program, x, y), auto_sync=auto_sync)
    assert kinds(trace) == (relaxed if auto_sync else strict).split()


@pytest.mark.parametrize(
    ("program", "on_950"),
    [("V x>y; V y>z", []), ("V x>y; V z>x", []), ("in x; V x>y", ["RAW"]), ("in x; in x", ["WAW"])],
)
def test_the_950_keeps_its_vector_instructions_in_order_and_nothing_else(program, on_950):
    def found_on(chip):
        return kinds(trace_body(lambda x, y: interpret(program, x, y), auto_sync=False, chip=chip))

    assert found_on("950") == on_950
    assert found_on("910B3")


@pytest.mark.parametrize("auto_sync", [True, False])
def test_each_block_is_judged_by_its_own_flags_and_addresses(auto_sync):
    programs = ["in x; MTE2_V; V x>y; in x", "in x; MTE2_V; V x>y; in z", "in x; MTE2_V; V x>y; V_MTE2; in x"]

    def body(x, y):
        for _ in range(2):
            interpret(programs[asc.get_block_idx() % 3], x, y)
            asc.sync_all()

    trace = trace_body(body, block_dim=7, auto_sync=auto_sync)
    assert kinds(trace) == ["WAR", "WAW"]
    for finding in races(trace):
        assert finding.count == 6
        assert {trace.events[event].block for event in finding.events} == {0, 3, 6}


def test_the_flag_that_cures_both_races_comes_first():
    trace = trace_body(lambda x, y: interpret("in x; MTE2_V; V x>y; V_MTE3; out y; in x", x, y))
    assert "Missing flag: V_MTE2" in races(trace)[0].message


@pytest.mark.parametrize(
    ("mask", "racing"), [(0x5555, []), (0x5555 | 1 << 16, []), (0x5557, [(4, 8)]), (0x5555 | 1 << 15, [(60, 64)])]
)
def test_masks_that_interleave_race_only_on_a_common_lane(mask, racing):
    def body(x, y):
        tile = ub(0, 64)
        asc.duplicate(tile, 1.0, [0xAAAA, 0], 1, 1, 8)
        asc.duplicate(tile, 2.0, [mask, 0], 1, 1, 8)

    assert [each.spans[0][-2:] for each in races(trace_body(body, auto_sync=False))] == racing


@pytest.mark.parametrize(("first_block", "racing"), [(1, False), (2, True), (14, True), (15, False), (16, False)])
def test_a_strided_vector_write_races_only_with_the_data_blocks_it_touches(first_block, racing):
    def body(x, y):
        tile = ub(0, 256)
        asc.duplicate(tile, 1.0, 64, 1, 2, 16)  # data blocks 0, 2, ... 14
        asc.data_copy(tile[8 * first_block :], x, 8)

    assert kinds(trace_body(body)) == ["WAW"] * racing


@pytest.mark.parametrize(("second", "racing"), [(2, True), (3, False), (4, True)])
@pytest.mark.parametrize("cores", [1, 2])
def test_stores_that_interleave_in_gm_race_only_on_a_common_byte(cores, second, racing):
    def body(x, y):
        tile = ub(0, 256, asc.uint8)
        asc.data_copy(tile, x, 256)
        sync("MTE2_MTE3")
        for start in (0, second)[asc.get_block_idx() :: cores]:
            asc.data_copy_pad(y[start:], tile, asc.DataCopyExtParams(8, 3, 0, 3))  # 3 bytes of every 6

    codes = [each.code for each in vizkit.check(trace_body(body, 256, "uint8", block_dim=cores)) if "race" in each.code]
    assert codes == ["pipe-race" if cores == 1 else "cross-core-race"] * racing


@pytest.mark.parametrize(("stored", "severity"), [("early", "error"), ("last", "error"), (None, "warning")])
def test_an_overtaken_read_is_an_error_if_any_result_of_it_is_used(stored, severity):
    def body(x, y):
        tile, results = ub(0, 8), {"early": ub(32, 8), "last": ub(64, 8)}
        asc.data_copy(tile, x, 8)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        for result in results.values():
            asc.adds(result, tile, 1.0, 8)
        asc.data_copy(tile, x, 8)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(y, results.get(stored, tile), 8)

    trace = trace_body(body, 8)
    assert [(each.code, each.severity) for each in vizkit.check(trace)] == [("pipe-race", severity)]
    np.testing.assert_array_equal(trace.outputs["y"], np.arange(1, 9) + bool(stored))
