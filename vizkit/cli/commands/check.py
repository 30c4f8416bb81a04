from pathlib import Path
from typing import Annotated

import typer

import vizkit
from vizkit.cli import options
from vizkit.cli.report import report


def check(
    path: Annotated[Path, typer.Argument(metavar="FILE.vkt", help="A trace saved by `vizkit run -o` or trace.save.")],
    as_json: options.Json = False,
    strict: options.Strict = False,
) -> None:
    """Report the faults in a saved trace."""
    report(vizkit.load(path), as_json=as_json, strict=strict)
