import webbrowser
from pathlib import Path
from typing import Annotated

import typer

import vizkit
from vizkit import catalog
from vizkit.analysis.checks.mismatch import verdict
from vizkit.cli import terminal


def demo(
    names: Annotated[list[str] | None, typer.Argument(metavar="OPERATOR", help="Only these operators.")] = None,
    folder: Annotated[
        Path, typer.Option("--output", "-o", file_okay=False, metavar="FOLDER", help="Where to write the gallery.")
    ] = Path("vizkit-gallery"),
    show: Annotated[bool, typer.Option("--open", help="Open the gallery in a browser.")] = False,
) -> None:
    """Trace the examples and write them as an offline gallery.

    Each result is compared with the operator's NumPy reference.
    """
    from vizkit.views.gallery import Entry, Group, refuse_foreign_index, write_gallery  # views load on use

    refuse_foreign_index(folder)
    groups, went_wrong = [], False
    chosen = [catalog.port(name) for name in dict.fromkeys(names or catalog.ports())]
    for operator in sorted(chosen, key=lambda each: each.difficulty):
        terminal.say(f"{operator.name}: {operator.summary}")
        rows, entries = [], []
        for example in operator.examples:
            trace = vizkit.run(operator, chip=example.chip, **example.arguments)
            result = verdict(trace.recording)
            if example.known_difference and result.matches is False and not trace.recording.stopped:
                result = result._replace(text=f"{result.text}, as expected: {example.known_difference}")
            else:
                went_wrong |= result.matches is False
            rows.append((example.name, terminal.describe_run(trace), result.text))
            entries.append(
                Entry(example.name, example.description, result.text, trace.recording, example.upstream_fault)
            )
        groups.append(Group(operator.name, operator.summary, entries))
        terminal.say_table(rows)
        terminal.say()

    address = write_gallery(folder, groups).resolve().as_uri()
    terminal.say(f"Watch them run: {address}")
    if show:
        webbrowser.open(address)
    if went_wrong:
        raise typer.Exit(terminal.KERNEL_WENT_WRONG)
