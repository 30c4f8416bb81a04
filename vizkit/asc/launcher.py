"""Who takes a script's `kernel[blocks, stream](...)`. Only `vizkit run script.py` provides one."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from vizkit.errors import InputError
from vizkit.machine.chips import Chip


class Launcher(ABC):
    platform: str | None = None  # the chip that the script has asked for

    @property
    @abstractmethod
    def chip(self) -> Chip: ...

    @abstractmethod
    def launch(self, kernel: Callable[..., Any], block_dim: int, arguments: dict[str, Any]) -> None:
        """Trace the kernel, and store its results in the arrays among the arguments."""


current: Launcher | None = None


def required(what: str) -> Launcher:
    if current is None:
        raise InputError(f"{what} is for a pyasc script. Start that with: vizkit run SCRIPT.py")
    return current
