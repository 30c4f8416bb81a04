"""Planning examples/scale_rows from its own tiler, starting with an empty cache (wall time)."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest import mock

import vizkit
from benchmarks.measuring import Figure

_EXAMPLE = Path(__file__).parents[2] / "examples/scale_rows"
_SHAPES = 1000


def _seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def _command(*words: object) -> str:
    return subprocess.check_output([sys.executable, "-m", "vizkit.cli", *map(str, words)], text=True)


def _edit(tiler: Path, number: int) -> None:
    tiler.write_text(f"{tiler.read_text()}int edit{number} = 0;\n")


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as scratch, mock.patch.dict(os.environ, XDG_CACHE_HOME=f"{scratch}/cache"):
        folder = shutil.copytree(_EXAMPLE, Path(scratch, _EXAMPLE.name))
        tiler, plan = folder / "op_host/scale_rows_tiling.cpp", ("plan", folder, "x=101x1001:bf16")
        yield Figure("The first `vizkit plan`", _seconds(_command, *plan), "s", at_most=10)
        yield Figure("The same command again", _seconds(_command, *plan), "s")
        _edit(tiler, 1)
        yield Figure("The same command after editing the tiler", _seconds(_command, *plan), "s", at_most=2)

        operator = vizkit.compile_operator(folder)
        vizkit.plan(operator, x="101x1001:bf16")
        _edit(tiler, 2)
        edited = _seconds(vizkit.plan, operator, x="101x1001:bf16")
        yield Figure("vizkit.plan after editing the tiler", edited, "s", at_most=2)
        worst = max(_seconds(vizkit.plan, operator, x=f"{3**power}x{7**power}:bf16") for power in range(10))
        yield Figure("vizkit.plan at a new shape, worst of 10", worst * 1e3, "ms", at_most=100)

        sweep = ("sweep", folder, "x=Rx20000:fp16", "--over", f"R=1..{_SHAPES}", "--plan-only")
        yield Figure(f"`vizkit sweep --plan-only` over {_SHAPES:,} shapes", _seconds(_command, *sweep), "s", at_most=20)
