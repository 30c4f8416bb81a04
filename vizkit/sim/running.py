"""Which core the kernel API is talking to. Each block's greenlet has its own."""

from __future__ import annotations

from contextvars import ContextVar
from typing import TYPE_CHECKING

from vizkit.errors import InputError

if TYPE_CHECKING:
    from vizkit.sim.core import Core

running_core: ContextVar[Core] = ContextVar("running_core")


class BlockStopped(BaseException):
    """Unwinds a block that can go no further. It is no Exception, so that a kernel's `except` does not catch it."""


def current() -> Core:
    try:
        return running_core.get()
    except LookupError:
        raise InputError(
            "The kernel API works only inside a launch. Run the kernel with vizkit.launch(kernel, {...}, block_dim=N)."
        ) from None
