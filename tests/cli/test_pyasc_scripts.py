import sys
from pathlib import Path

import numpy as np
import pytest

import vizkit

HEAD = """\
import argparse, os, sys
import numpy as np
import asc
import asc.lib.runtime as rt
import asc.runtime.config as config
from asc.language.core.dtype import KnownTypes

@asc.jit(kernel_type=config.KernelType.AIV_ONLY)
def double(x: asc.GlobalAddress, y: asc.GlobalAddress, share: int, first: int = 0):
    x_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor()
    x_gm.set_global_buffer(x + first + asc.get_block_idx() * share)
    y_gm.set_global_buffer(y + first + asc.get_block_idx() * share)
    tile = asc.LocalTensor(KnownTypes.float32, asc.TPosition.VECIN, 0, share)
    asc.data_copy(tile, x_gm, share)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.muls(tile, tile, 2, share)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(y_gm, tile, share)

x = np.arange(64, dtype=np.float32).reshape(4, 16)
y = np.empty_like(x)
"""
FIRST_LINE = HEAD.count("\n") + 1


@pytest.fixture
def script(command):
    def run(body, *words):
        Path("script.py").write_text(HEAD + body)
        return command("run", "script.py", *words)

    return run


def test_a_script_runs_with_its_own_arguments_and_gets_its_results(script):
    result = script(
        "if __name__ == '__main__':\n"
        "    parser = argparse.ArgumentParser()\n"
        "    parser.add_argument('-v')\n"
        "    config.set_platform(config.Backend.Model, config.Platform(parser.parse_args().v))\n"
        "    double[4, rt.current_stream()](x, y, share=16, always_compile=True)\n"
        "    print(y.sum(), rt.current_platform())\n",
        *("-o", "run.vkt", "--", "-v", "Ascend910B3"),
    )
    assert (result.status, result.out.splitlines()[0]) == (0, "4032.0 Ascend910B3")
    trace = vizkit.load("run.vkt")
    assert (trace.recording.chip.name, trace.block_dim) == ("Ascend910B3", 4)
    np.testing.assert_array_equal(trace.outputs["y"], 2 * np.arange(64).reshape(4, 16))
    assert "asc" not in sys.modules


@pytest.mark.parametrize(
    "body",
    [
        "double[1](x, y, 32)\ndouble[1](x, y, 32, 32)\nassert (y == 2 * x).all()",
        "double[2](x, x, 32)\nassert x[3, 15] == 126",
    ],
)
def test_launches_may_share_an_output_or_work_in_place(script, body):
    assert script(body).status == 0


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ("", 1, "launched no kernel"),
        ("double[3](x, y, 16)", 1, "unwritten-output"),
        ("double[3](x, y, 16)\nos._exit(0)", 1, "unwritten-output"),
        ("y[:2] = 1\ndouble[4](y, x, 16)", 1, "undefined-data"),
        ("double[4](x, y, 16)\nassert (y == x).all()", 1, f"line {FIRST_LINE + 1}, in <module>"),
        ("double[4](x, y, 16)\nsys.exit(4)", 1, "exited with status 4"),
        ("while True: double[4](x, y, 16)", 1, "VIZKIT_MAX_LAUNCHES"),
        ("while True: x.sum()", 1, f"was stopped at script.py:{FIRST_LINE}"),
        ("double[4](x, np.zeros((16, 4), 'float32').T, 16)", 2, "must be contiguous"),
        ("double[4](x, y, 16)\ntry: double[0](x, y, 16)\nexcept Exception: pass", 2, "block_dim must be from 1"),
        ("config.set_platform('NPU')", 2, "vizkit has no NPU"),
    ],
)
def test_a_fault_is_reported_and_fails(script, monkeypatch, body, status, said):
    monkeypatch.setenv("VIZKIT_MAX_LAUNCHES", "3")
    if "x.sum" in body:
        monkeypatch.setenv("VIZKIT_MAX_HOST_SECONDS", "1")
    result = script(body)
    assert result.status == status
    assert said in result.out + result.err


def test_its_kernel_also_runs_alone(command):
    Path("script.py").write_text(HEAD)
    assert command("run", "script.py:double", "x=16:fp32", "y=out:16:fp32", "share=16").status == 0
