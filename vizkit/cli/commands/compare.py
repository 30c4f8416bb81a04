import json
from pathlib import Path
from typing import Annotated

import typer

import vizkit
from vizkit.cli import options, terminal
from vizkit.cli.report import place_of


def compare(
    first: Annotated[Path, typer.Argument(metavar="FIRST.vkt", help="A saved trace.")],
    second: Annotated[Path, typer.Argument(metavar="SECOND.vkt", help="Another of the same job.")],
    as_json: options.Json = False,
) -> None:
    """Put two traces side by side, and find the first event where they part."""
    result = vizkit.compare(vizkit.load(first), vizkit.load(second))
    if not as_json:
        terminal.say(str(result))
        return
    document = {name: getattr(result, name) for name in ("same_job", "job_differences", "outputs_equal", "outputs")}
    parting = result.parting and {
        **vars(result.parting),
        **{
            side: event and {"event": event.index, **place_of(event)}
            for side, event in (("first", result.parting.first), ("second", result.parting.second))
        },
    }
    terminal.say(
        json.dumps({**document, "measures": result.measures, "parting": parting, "notes": result.notes}, indent=2)
    )
