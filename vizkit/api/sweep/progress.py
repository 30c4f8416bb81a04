"""A progress bar that leaves nothing behind, so that a notebook's stored output is the same on every run."""

import sys
from typing import Any


class _CellLine:
    """A file for tqdm that rewrites one output of a cell. The output starts empty, and tqdm's last write empties it."""

    def __init__(self) -> None:
        from IPython.display import display

        self._handle = display(display_id=True)
        self._shown = ""

    def write(self, text: str) -> None:
        if text and (line := text.strip()) != self._shown:
            self._shown = line
            self._handle.update({"text/plain": line} if line else {}, raw=True)

    def flush(self) -> None:
        pass


def progress_bar(title: str, total: int, wanted: bool | None) -> Any:
    """Unless told, it shows in a notebook and on a terminal, and not in a log."""
    from tqdm import tqdm

    in_notebook = hasattr(getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)(), "kernel")
    shown = in_notebook or sys.stderr.isatty() if wanted is None else wanted
    place = {"file": _CellLine(), "ncols": 100, "ascii": False} if shown and in_notebook else {}
    return tqdm(total=total, desc=title, unit="case", leave=False, disable=not shown, **place)
