"""Calling a user's tiler or reference, and naming a user's function in a command."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from vizkit.errors import InputError
from vizkit.sim.edited_modules import refuse_edited
from vizkit.sim.exits import exit_is_an_error


def call_with_named(function: Callable[..., Any], role: str, values: Mapping[str, Any]) -> Any:
    """Call it with those of the values that it names."""
    refuse_edited(function)
    parameters = inspect.signature(function).parameters.values()
    if not any(each.kind is each.VAR_KEYWORD for each in parameters):
        if missing := [each.name for each in parameters if each.name not in values and each.default is each.empty]:
            raise InputError(f"The {role} needs a value for {', '.join(missing)}.")
        values = {each.name: values[each.name] for each in parameters if each.name in values}
    with exit_is_an_error(role):
        return function(**values)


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


def nearby(file: str) -> str:
    """Relative to the working folder, if it lies inside."""
    path = Path(file)
    text = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    return f"./{text}" if text.startswith(("-", "~")) else text
