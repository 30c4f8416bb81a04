"""What the rest of vizkit needs of a kernel that is not a Python function."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NoReturn

from vizkit.hardware.errors import InputError
from vizkit.hardware.tiling_text import GivenTiling
from vizkit.sim.launch import launch
from vizkit.trace import Recording


class CompiledKernel(ABC):
    __name__: str
    __signature__: inspect.Signature
    tiling_parameter: str | None  # the one that takes the tiling struct

    @abstractmethod
    def launch(self, arguments: Mapping[str, Any], **options: Any) -> Recording:
        """`options` are those of sim.launch."""

    @abstractmethod
    def read_tiling(self, *sources: Any) -> GivenTiling:
        """A value for `tiling_parameter`, in which later sources override earlier ones."""

    def __call__(self, *_: Any, **__: Any) -> NoReturn:
        raise InputError(f"Start {self.__name__} with vizkit.launch({self.__name__}, {{...}}), or with vizkit.run.")


def launch_either(kernel: Any, arguments: Mapping[str, Any], **options: Any) -> Recording:
    """Launch a kernel in either language."""
    if isinstance(kernel, CompiledKernel):
        return kernel.launch(arguments, **options)
    return launch(kernel, arguments, **options)
