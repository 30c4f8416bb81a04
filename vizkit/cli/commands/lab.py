import os
from pathlib import Path
from typing import Annotated

import typer

from vizkit.cli import terminal


def lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Option(file_okay=False, help="Where your copy is kept.")] = Path("vizkit-course"),
) -> None:
    """Open the course in JupyterLab, from a copy that is yours to edit.

    A notebook that you changed is never overwritten. Other options go to JupyterLab, such as --no-browser or --port.
    """
    # Jupyter takes a second to import, which the other commands should not pay.
    from jupyterlab.labapp import LabApp

    from vizkit.course.working_copy import course_notebooks, update_working_copy

    folder = folder.expanduser().resolve()
    notebooks = course_notebooks()
    outcomes = update_working_copy(folder, notebooks)
    terminal.say(f"Your copy of the course is in {folder}")
    terminal.say_table((name, outcome.value) for name, outcome in outcomes.items())

    options = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{notebooks[0].name}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0 and "--allow-root" not in context.args:
        options.append("--allow-root")  # containers often have no other user
    LabApp.launch_instance([*options, *context.args])
