"""A user's own kernel, named on the command line as FILE:FUNCTION."""

import inspect
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from vizkit.api.functions import compile_kernel
from vizkit.errors import InputError, nearest
from vizkit.sim.text_imports import import_afresh, import_file

_CPP_TARGET = re.compile(r"(?P<file>.+?\.(?:cpp|cc|cxx|asc|cce|h|hpp))(?::(?P<entry>[^/]*))?", re.IGNORECASE)


def names_a_kernel(target: str) -> bool:
    """Whether `target` points into a file. An operator's name has neither a dot nor a colon."""
    return "." in target or ":" in target


def load_target(
    target: str,
    tiler: str | None = None,
    reference: str | None = None,
    defines: Sequence[str] | None = None,
    include_dirs: Sequence[Path] | None = None,
) -> tuple[Any, dict[str, Any]]:
    """An operator's name or a kernel, and the `tiler` and `reference` options that go with it."""
    named = {role: name for role, name in (("tiler", tiler), ("reference", reference)) if name}
    if cpp := _CPP_TARGET.fullmatch(target):
        for role, name in named.items():
            if ":" not in name:
                raise InputError(f"beside a C++ kernel, --{role} names its Python file too, as in host.py:{name}")
        import_afresh()
        macros = {name: value if equals else 1 for name, equals, value in (d.partition("=") for d in defines or ())}
        kernel = compile_kernel(cpp["file"], cpp["entry"], defines=macros, include_dirs=include_dirs or ())
        return kernel, {role: load_kernel(name) for role, name in named.items()}
    if defines or include_dirs:
        raise InputError("-D and -I are for a C++ kernel, such as my.cpp:entry")
    if not names_a_kernel(target):
        for role in named:
            raise InputError(f"--{role} is for your own kernel; {target} has its own")
        return target, {}
    import_afresh()
    file = target.rpartition(":")[0]
    functions = {role: load_kernel(name if ":" in name else f"{file}:{name}") for role, name in named.items()}
    return load_kernel(target), functions


def load_kernel(target: str) -> Callable[..., object]:
    file, _, name = target.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"{target!r} does not say which function is the kernel; write it like my_kernels.py:add")
    path = Path(file).expanduser()
    if path.suffix != ".py":
        raise InputError(f"a kernel must be in a Python or C++ file (.py, .cpp, .asc), got {file!r}")
    if not path.is_file():
        raise InputError(f"the kernel file {file!r} does not exist")

    module = import_file(path.resolve())
    kernel = getattr(module, name, None)
    if not callable(kernel):
        functions = [name for name, value in vars(module).items() if inspect.isfunction(inspect.unwrap(value))]
        raise InputError(f"{file} has no function named {name!r}. {nearest(name, functions)}")
    return kernel
