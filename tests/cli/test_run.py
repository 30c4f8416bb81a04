import json
from pathlib import Path

import numpy as np
import pytest

import vizkit

KERNELS = """
from vizkit import asc

@asc.jit
def scale(x: asc.GlobalAddress, y: asc.GlobalAddress, factor: float, length: int):
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x + asc.get_block_idx() * length)
    y_gm.set_global_buffer(y + asc.get_block_idx() * length)
    tile = asc.LocalTensor(x.dtype, asc.TPosition.VECCALC, 0, length)
    asc.data_copy(tile, x_gm, length)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.muls(tile, tile, factor, length)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(y_gm, tile, length)

def hangs():
    asc.wait_flag(asc.HardEvent.MTE2_V, 0)

def raises():
    raise KeyError("mine")
"""
X = np.arange(32, dtype=np.float32)
SCALE = ("run", "my.py:scale", "x=x.bin:32:float", "y=out:32:fp32", "length=16", "--block-dim", 2)


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "my.py").write_text(KERNELS)
    (tmp_path / "broken.py").write_text("import numpy\nimport absent_module\n")
    X.tofile(tmp_path / "x.bin")
    np.save(tmp_path / "golden.npy", 2 * X)


def test_an_operator_is_saved_in_every_format(command):
    np.save("x.npy", np.log(np.float32([[[1, 2, 3]]])))
    assert command("run", "segsum", "x=x.npy", "-o", "run.vkt", "-o", "run.jsonl", "-o", "new/run.html").status == 0
    trace = vizkit.load("run.vkt")
    np.testing.assert_allclose(trace.outputs["y"][0, 0], [[1, 0, 0], [2, 1, 0], [6, 3, 1]], rtol=1e-6)
    lines = Path("run.jsonl").read_text().splitlines()
    assert [json.loads(line)["name"] for line in lines] == [event.name for event in trace.events]
    assert "<vk-player-" in Path("new/run.html").read_text(encoding="utf-8")


def test_blocks_and_seed_reach_the_run(command):
    words = ("run", "segsum", "x=1x4x8:fp32", "--cores", 4)
    assert command(*words, "--blocks", "0,-1", "-o", "some.vkt").status == 0
    assert {event.block for event in vizkit.load("some.vkt").events} == {0, 3}

    command(*words, "--seed", 7, "-o", "seeded.vkt")
    same, other = (vizkit.run("segsum", x=vizkit.TensorSpec((1, 4, 8), "float32"), seed=seed) for seed in (7, 0))
    np.testing.assert_array_equal(vizkit.load("seeded.vkt").outputs["y"], same.outputs["y"])
    assert not np.array_equal(same.outputs["y"], other.outputs["y"])


def test_a_users_kernel_runs_with_its_own_source_lines(command):
    assert command(*SCALE, "factor=2.0", "--expected", "y=golden.npy", "-o", "run.vkt").status == 0
    trace = vizkit.load("run.vkt")
    np.testing.assert_array_equal(trace.outputs["y"], 2 * X)
    assert {tuple(event.source) for event in trace.events if event.name == "Muls"} == {("my.py", 12)}


def test_a_wrong_result_exits_1_and_is_still_saved(command):
    assert command(*SCALE, "factor=3.0", "--expected", "y=golden.npy", "-o", "run.vkt").status == 1
    np.testing.assert_array_equal(vizkit.load("run.vkt").outputs["y"], 3 * X)


def test_a_hang_exits_1(command):
    assert command("run", "my.py:hangs").status == 1


def test_an_exception_in_a_kernel_is_raised_as_usual(command):
    with pytest.raises(KeyError, match="mine"):
        command("run", "my.py:raises")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["my.py", "x=8:fp32"], "my_kernels.py:add"),
        (["my.py:scael"], "Did you mean scale"),
        (["absent.py:scale"], "does not exist"),
        (["broken.py:scale"], 'broken.py", line 2'),
        (["my.py:scale", "x=8:fp32"], "factor"),
        (["my.py:hangs", "--tiling-key", "1"], "has no tiling key"),
        (["segsum", "x=1x2x8:fp32", "--blocks", "first"], "0,1,-1"),
        (["segsum", "x=1x2x8:fp32", "--blocks", "9"], "9"),
        (["segsum", "x=1x2x8:fp32", "-o", "run.pdf"], ".html"),
    ],
)
def test_bad_input_exits_2_with_its_cause(command, words, cause):
    result = command("run", *words)
    assert result.status == 2
    assert cause in result.err
