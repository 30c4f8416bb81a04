from pathlib import Path
from typing import Annotated

import typer

import vizkit
from vizkit.cli import options
from vizkit.cli.device import Judge
from vizkit.cli.report import report


def check(
    path: Annotated[Path, typer.Argument(metavar="FILE.vkt", help="A trace saved by `vizkit run -o` or trace.save.")],
    actual: options.Actual = None,
    golden: options.Golden = None,
    rtol: options.Rtol = None,
    atol: options.Atol = None,
    as_json: options.Json = False,
    strict: options.Strict = False,
) -> None:
    """Report the faults in a saved trace, and explain a device's wrong output."""
    judge = Judge(actual, golden, rtol, atol)
    trace = judge.held_to_tolerances(vizkit.load(path))
    report(trace, judge.explain(trace), as_json=as_json, strict=strict)
