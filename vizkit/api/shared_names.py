"""Lets an operator have a tensor or an attribute that is named like an option of the function that runs it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from vizkit import catalog
from vizkit.launching.keywords import options_first
from vizkit.launching.operator import Operator

Function = TypeVar("Function", bound=Callable[..., Any])


def operators_names_win(function: Function) -> Function:
    """The function gets such a value with a trailing underscore, which `under_own_names` takes off."""
    options = [each.name for each in inspect.signature(function).parameters.values() if each.kind in _BY_NAME]

    @functools.wraps(function)
    def call(target: Any, /, *positional: Any, **given: Any) -> Any:
        target = catalog.named(target)
        if isinstance(target, Operator):
            given = options_first(target.signature, given, options)
        return function(target, *positional, **given)

    return cast(Function, call)


_BY_NAME = (inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
