"""What is too big is refused at once."""

import os
import resource
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import vizkit
from tests.kernels import trace_body, ub
from vizkit import asc

GRAPH_MEAN = (
    "scatter_elements var=128x169343:fp32 indices=128x1166243:int32 updates=128x1166243:fp32 axis=1 reduction=mean"
)


def counting(steps, started=None):
    def body(x, y):
        if started is not None:
            started.append(asc.get_block_idx())
        tile = ub(0, 8)
        for value in range(steps):
            asc.duplicate(tile, value, 8)

    return body


def test_a_launch_under_the_limit_runs_and_one_over_it_does_not(monkeypatch):
    monkeypatch.setenv("VIZKIT_MAX_EVENTS", "1,000")
    assert len(trace_body(counting(100), block_dim=9).events) >= 900
    with pytest.raises(vizkit.InputError, match=r"limit is 1,000\. .*blocks=.*VIZKIT_MAX_EVENTS"):
        trace_body(counting(100), block_dim=13)
    assert len(trace_body(counting(100), block_dim=13, blocks=[0, -1]).events) >= 200


def test_a_launch_far_over_the_limit_is_refused_after_two_blocks():
    started = []
    with pytest.raises(vizkit.InputError, match="Going by its first 2 blocks"):
        trace_body(counting(1000, started), block_dim=60_000)
    assert started == [0, 1]


def test_a_block_that_passes_the_limit_alone_keeps_its_events(monkeypatch):
    monkeypatch.setenv("VIZKIT_MAX_EVENTS", "1e4")
    trace = trace_body(counting(10**9), block_dim=3)
    assert trace.stopped == (0, 1, 2)
    assert 10_000 < len(trace.events) < 20_000
    assert "VIZKIT_MAX_EVENTS" in vizkit.check(trace)[0].message


@pytest.mark.parametrize("x", [vizkit.TensorSpec((2048,), "float32"), np.zeros(2048, np.float32)])
def test_the_limit_on_tensors_is_adjustable(monkeypatch, x):
    monkeypatch.setenv("VIZKIT_MAX_TENSOR_BYTES", "4KB")
    with pytest.raises(vizkit.InputError, match=r"8,192 B, and the limit is 4,096\. .*blocks="):
        vizkit.launch(lambda x: None, {"x": x})
    monkeypatch.setenv("VIZKIT_MAX_TENSOR_BYTES", "8KB")
    assert vizkit.launch(lambda x: None, {"x": x}).inputs["x"].size == 2048


def test_a_limit_that_is_no_size_is_named(monkeypatch):
    monkeypatch.setenv("VIZKIT_MAX_EVENTS", "lots")
    with pytest.raises(vizkit.InputError, match="VIZKIT_MAX_EVENTS is 'lots'"):
        trace_body(counting(1))


def test_a_file_past_the_limit_is_neither_opened_nor_saved(monkeypatch, tmp_path):
    trace, path = trace_body(counting(1)), tmp_path / "run.vkt"
    trace.save(path)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2**21))
    before = path.read_bytes()
    monkeypatch.setenv("VIZKIT_MAX_FILE_BYTES", "1MB")
    with pytest.raises(vizkit.InputError, match=r"Unpacked, .*run\.vkt takes .*VIZKIT_MAX_FILE_BYTES"):
        vizkit.load(path)
    monkeypatch.setenv("VIZKIT_MAX_FILE_BYTES", "100")
    with pytest.raises(vizkit.InputError, match="VIZKIT_MAX_FILE_BYTES"):
        trace.save(path)
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize(
    "job",
    [
        GRAPH_MEAN,
        f"{GRAPH_MEAN} --blocks 0",
        "segsum x=64x80x64x256:fp16",
        "segsum x=1x4x60000:fp32",
        "interleave_rope x=4096x128x4096x64:bf16 cos=4096x1x4096x64:bf16 sin=4096x1x4096x64:bf16",
    ],
)
def test_a_huge_job_is_refused_under_a_cap_on_memory_and_time(job):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    command, one_thread = [sys.executable, "-m", "vizkit.cli", "run", *job.split()], {"OPENBLAS_NUM_THREADS": "1"}
    ended = subprocess.run(command, preexec_fn=cap, env=os.environ | one_thread, capture_output=True, text=True)
    assert ended.returncode == 2
    assert "the limit is" in ended.stderr
    assert "blocks=" in ended.stderr
