"""Which core the kernel API is talking to."""

from contextvars import ContextVar
from typing import cast

from vizkit.errors import InputError
from vizkit.sim.core import Core
from vizkit.sim.event_log import running_log

running_core = cast("ContextVar[Core]", running_log)  # every EventLog that runs is a Core


def current() -> Core:
    try:
        return running_core.get()
    except LookupError:
        raise InputError(
            "The kernel API works only inside a launch. Run the kernel with vizkit.launch(kernel, {...}, block_dim=N)."
        ) from None
