import json

import pytest

import vizkit
from tests.kernels import trace_scale

RAGGED = ("run", "segsum", "x=1x1x20:fp16", "--cores", 2, "--ub", 640)


def test_an_error_exits_1_and_json_gives_its_place(command):
    trace_scale(length=1004).save("run.vkt")
    result = command("check", "run.vkt", "--json")
    first = json.loads(result.out)["findings"][0]
    assert (result.status, first["code"], first["severity"]) == (1, "truncated-copy", "error")
    assert (first["first"]["block"], first["first"]["tile"], first["first"]["file"]) == (3, 2, "kernels.py")


def test_a_clean_trace_exits_0(command):
    trace_scale().save("run.vkt")
    result = command("check", "run.vkt")
    assert (result.status, result.out.splitlines()[-1]) == (0, "No findings.")


def test_a_warning_exits_1_only_when_strict(command):
    result = command(*RAGGED, "--json", "-o", "run.vkt")
    assert (result.status, json.loads(result.out)["warnings"]) == (0, 1)
    assert command(*RAGGED, "--strict").status == command("check", "run.vkt", "--strict").status == 1


def test_a_file_that_is_no_trace_exits_2(command, tmp_path):
    (tmp_path / "run.vkt").write_text("hello")
    assert command("check", "run.vkt").status == 2


def test_assert_clean():
    vizkit.testing.assert_clean(trace_scale(), strict=True)
    with pytest.raises(AssertionError, match="truncated-copy"):
        vizkit.testing.assert_clean(trace_scale(length=1004))
    warned = vizkit.run("tgather", src=vizkit.TensorSpec((1, 8), "float32"), pattern="P0101")
    vizkit.testing.assert_clean(warned)
    vizkit.testing.assert_clean(warned, strict=True, ignore=["undefined-data"])
    with pytest.raises(AssertionError, match="undefined-data"):
        vizkit.testing.assert_clean(warned, strict=True)
    with pytest.raises(vizkit.InputError, match="Did you mean pipe-race"):
        vizkit.testing.assert_clean(warned, ignore=["piperace"])
