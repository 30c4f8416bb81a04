"""Run notebooks and store their outputs, such that a second run changes no byte.

Usage: python -m vizkit.course.execute NOTEBOOK...
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from vizkit.trace.files import atomic_write

# In place of what Jupyter records: the exact Python version, and the state of every widget.
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def execute_notebook(path: Path) -> bool:
    """Run the notebook and store its outputs in place. Returns whether the file changed; an error leaves it alone."""
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
    ).execute()

    notebook.metadata = nbformat.from_dict(_METADATA)
    for cell in notebook.cells:
        for output in cell.get("outputs", ()):
            # A widget's id is random and dies with its kernel. Without it, a reader sees the fallback, not an error.
            output.get("data", {}).pop(_WIDGET_VIEW, None)

    content = (nbformat.writes(notebook) + "\n").encode()
    if content == path.read_bytes():
        return False
    with atomic_write(path) as file:
        file.write(content)
    return True


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(f"{name}: {'rewritten' if execute_notebook(Path(name)) else 'unchanged'}")
