"""A user's function must not end vizkit, least of all with status 0."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vizkit.errors import CodeError


@contextmanager
def exit_is_an_error(role: str) -> Iterator[None]:
    """`role` is "kernel", "tiler" or "reference"."""
    try:
        yield
    except SystemExit as ending:
        place = traceback.extract_tb(ending.__traceback__)[-1]
        raise CodeError(
            f"The {role} called sys.exit({'' if ending.code is None else repr(ending.code)}) at "
            f"{Path(place.filename).name}:{place.lineno}, so nothing was checked. "
            "Use return to leave it early, or raise an exception."
        ) from ending
