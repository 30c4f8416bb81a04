"""An edited Python file never runs as its old self."""

import importlib
import os
import py_compile
import sys

import numpy as np
import pytest

import vizkit
from tests.cli.conftest import command  # noqa: F401  (fixture)

KERNEL = """from vizkit import asc
from edited_sizes import BASE

STEP = 1

@asc.jit
def k(y: asc.GlobalAddress):
    y_gm = asc.GlobalTensor()
    y_gm.set_global_buffer(y)
    y_gm.set_value(0, BASE + STEP + 100)
"""
EDITS = [
    ("edited_kernel.py", KERNEL.replace("100", "200"), 211),
    ("edited_kernel.py", KERNEL.replace("STEP = 1", "STEP = 2"), 112),
    ("edited_sizes.py", "BASE = 20\n", 121),
]


def write(path, text):
    """The time never changes, nor does the size, so Python takes an old .pyc for good."""
    path.write_text(text)
    os.utime(path, (1e9, 1e9))


@pytest.fixture(params=[False, True], ids=["no pyc", "pyc"])
def folder(request, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", not request.param)
    for name, text in (("edited_kernel.py", KERNEL), ("edited_sizes.py", "BASE = 10\n")):
        write(tmp_path / name, text)
        if request.param:
            py_compile.compile(str(tmp_path / name), invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP)
    yield tmp_path
    for name in ("edited_kernel", "edited_sizes"):
        sys.modules.pop(name, None)


def stored(kernel):
    return vizkit.launch(kernel, {"y": vizkit.empty((1,), "int32")}).outputs["y"][0]


@pytest.mark.parametrize(("name", "text", "value"), EDITS, ids=["body", "constant", "import"])
def test_a_launch_refuses_old_code_until_it_is_reloaded(folder, name, text, value):
    module = importlib.import_module("edited_kernel")
    write(folder / name, text)
    with pytest.raises(vizkit.InputError, match=f"{name} was edited"):
        stored(module.k)
    importlib.reload(sys.modules["edited_sizes"])
    assert stored(importlib.reload(module).k) == value


def test_a_function_that_outlived_a_reload_is_refused(folder):
    module = importlib.import_module("edited_kernel")
    old = module.k
    write(folder / "edited_kernel.py", KERNEL.replace("100", "2000"))
    assert stored(importlib.reload(module).k) == 2011
    with pytest.raises(vizkit.InputError, match="was edited"):
        stored(old)


def test_a_new_comment_or_a_patched_constant_is_no_edit(folder):
    module = importlib.import_module("edited_kernel")
    write(folder / "edited_kernel.py", KERNEL + "# done\n")
    module.STEP = 5
    assert stored(module.k) == 115


@pytest.mark.parametrize(("name", "text", "value"), EDITS, ids=["body", "constant", "import"])
def test_the_command_line_runs_the_text(folder, command, name, text, value):  # noqa: F811
    job = "run", "edited_kernel.py:k", "y=out:1:int32", "-o"
    assert command(*job, "old.vkt").status == 0
    write(folder / name, text)
    assert command(*job, "new.vkt").status == 0
    np.testing.assert_array_equal(vizkit.load("new.vkt").outputs["y"], [value])


def test_a_file_that_exits_as_it_is_imported_is_an_error(tmp_path, command):  # noqa: F811
    (tmp_path / "leaves.py").write_text("raise SystemExit(0)")
    result = command("run", "leaves.py:k")
    assert result.status == 2
    assert "cannot import leaves.py" in result.err
