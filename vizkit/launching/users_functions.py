"""Calling a user's tiler or reference, and naming a user's function in a command."""

import inspect
import keyword
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from vizkit.errors import InputError
from vizkit.sim.edited_modules import refuse_edited
from vizkit.sim.exits import exit_is_an_error


def call_with_named(function: Callable[..., Any], role: str, values: Mapping[str, Any]) -> Any:
    """Call it with those of the values that it names."""
    refuse_edited(function)
    parameters = inspect.signature(function).parameters.values()
    # Python reserves some names, so a function takes `lambda` as `lambda_`.
    values = {**values, **{each.name: values[each.name[:-1]] for each in parameters if _is_escaped(each.name, values)}}
    if not any(each.kind is each.VAR_KEYWORD for each in parameters):
        if missing := [each.name for each in parameters if each.name not in values and each.default is each.empty]:
            raise InputError(f"The {role} needs a value for {', '.join(missing)}.")
        values = {each.name: values[each.name] for each in parameters if each.name in values}
    with exit_is_an_error(role):
        return function(**values)


def _is_escaped(parameter: str, values: Mapping[str, Any]) -> bool:
    return parameter.endswith("_") and keyword.iskeyword(parameter[:-1]) and parameter[:-1] in values


def variable_name(function: Any, role: str) -> str:
    """A function without a name stands under that of its role."""
    name = getattr(function, "__name__", "")
    return name if name.isidentifier() else role


def file_and_name(function: Any) -> str | None:
    """FILE:NAME, if the function has a name in a file that can be imported alone."""
    module = getattr(inspect.unwrap(function), "__globals__", {})
    if module.get("__name__") == "__main__" or module.get("__package__") or not module.get("__file__"):
        return None
    name = next((name for name, value in module.items() if value is function), None)
    return name and f"{nearby(module['__file__'])}:{name}"


def build_words(defines: Mapping[str, Any], include_dirs: Iterable[Any]) -> list[str] | None:
    """The -D and -I options of a command. None if a macro's value would not survive as text."""
    if any(type(value) not in (str, int, float) for value in defines.values()):
        return None
    words = [word for name, value in defines.items() for word in ("-D", f"{name}={value}")]
    return words + [word for folder in include_dirs for word in ("-I", nearby(str(folder)))]


def nearby(file: str) -> str:
    """Relative to the working folder, if it lies inside."""
    path = Path(file)
    text = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    return f"./{text}" if text.startswith(("-", "~")) else text
