"""A sweep's kernel, tiler and reference, as the words of a command."""

import inspect
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from vizkit.launching.sweep.grid import Target
from vizkit.sim.compiled import CompiledKernel


def command_words(
    target: str, helpers: Mapping[str, str | None], defines: Iterable[str], include_dirs: Iterable[str | Path]
) -> list[str]:
    words = [f"./{target}" if target.startswith("-") else target]
    words += [word for role, name in helpers.items() if name for word in (f"--{role}", name)]
    words += [word for define in defines for word in ("-D", define)]
    return words + [word for folder in include_dirs for word in ("-I", os.fspath(folder))]


def target_words(target: Target) -> list[str] | None:
    """None unless each Python function has a name in a file that can be imported alone."""
    if target.as_typed:
        return list(target.as_typed)
    if isinstance(target.kernel, str):
        return [target.kernel]
    helpers = {role: _file_and_name(function) for role, function in target.helpers.items()}
    if None in helpers.values():
        return None
    if isinstance(target.kernel, CompiledKernel):
        path, entry, macros, folders = target.kernel.built_from
        if any(type(value) not in (str, int, float) for value in macros.values()):
            return None
        kernel = _nearby(path) if entry is None else f"{_nearby(path)}:{entry}"
        return command_words(
            kernel, helpers, (f"{name}={each}" for name, each in macros.items()), map(_nearby, folders)
        )
    if (named := _file_and_name(target.kernel)) is None:
        return None
    own_file = named.rpartition(":")[0] + ":"
    return command_words(named, {role: name and name.removeprefix(own_file) for role, name in helpers.items()}, (), ())


def _file_and_name(function: Any) -> str | None:
    module = getattr(inspect.unwrap(function), "__globals__", {})
    if module.get("__name__") == "__main__" or module.get("__package__") or not module.get("__file__"):
        return None
    name = next((name for name, value in module.items() if value is function), None)
    return name and f"{_nearby(module['__file__'])}:{name}"


def _nearby(file: str) -> str:
    """Relative to the working folder, if it lies inside."""
    path = Path(file)
    text = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    return f"./{text}" if text.startswith(("-", "~")) else text
