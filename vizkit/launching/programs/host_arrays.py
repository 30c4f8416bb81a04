"""A script's NumPy arrays and torch tensors as bytes. torch is imported only for a script that imports it."""

import functools
import importlib
import importlib.util
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from vizkit.cpp.programs import unwritten
from vizkit.errors import InputError
from vizkit.sim.edited_modules import is_users_file

_IMPORTS_TORCH = re.compile(rb"^\s*(?:import|from)\s+torch\b", re.MULTILINE)


def is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) or hasattr(value, "data_ptr")


def identity(array: Any) -> tuple[int, int, str]:
    """Its address and size, with its dtype and strides."""
    if isinstance(array, np.ndarray):
        return array.ctypes.data, array.nbytes, f"{array.dtype}{array.strides}"
    return array.data_ptr(), array.numel() * array.element_size(), f"{array.dtype}{array.stride()}"


def bytes_of(array: Any) -> tuple[int, np.ndarray]:
    """Its address and its bytes in C order, which are a view of it if it is contiguous."""
    if isinstance(array, np.ndarray):
        return identity(array)[0], np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    return identity(array)[0], array.detach().contiguous().reshape(-1).view(sys.modules["torch"].uint8).numpy()


def store(array: Any, data: np.ndarray, name: str) -> None:
    if not _can_store(array):
        raise InputError(f"The kernel writes {name}, so that array must be contiguous and writable.")
    bytes_of(array)[1][:] = data


def _can_store(array: Any) -> bool:
    if isinstance(array, np.ndarray):
        return array.flags.c_contiguous and array.flags.writeable and not array.dtype.hasobject
    return array.is_contiguous() and array.device.type == "cpu"


@contextmanager
def marking_empty_ones(script: Path) -> Iterator[None]:
    """What the user's own code gets from `empty` and `empty_like` holds the pattern of unwritten memory."""
    libraries = [np]
    if _IMPORTS_TORCH.search(script.read_bytes()) and importlib.util.find_spec("torch"):
        libraries.append(importlib.import_module("torch"))
    with ExitStack() as stack:
        for library in libraries:
            for name in ("empty", "empty_like"):
                stack.enter_context(mock.patch.object(library, name, _marking(getattr(library, name))))
        yield


def _marking(make: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(make)
    def marked(*args: Any, **kwargs: Any) -> Any:
        array = make(*args, **kwargs)
        if is_users_file(sys._getframe(1).f_code.co_filename) and _can_store(array):
            address, data = bytes_of(array)
            data[:] = unwritten.pattern(address, data.size)
        return array

    return marked
