"""Finds the operators: each is a folder of `vizkit.operators`."""

import functools
import importlib
import pkgutil
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

from vizkit.errors import InputError, nearest
from vizkit.launching.operator import Operator


@functools.cache
def _names() -> list[str]:
    return sorted(
        module.name for module in pkgutil.iter_modules([str(Path(__file__).parents[1] / "operators")]) if module.ispkg
    )


def find(name: str) -> Operator:
    if name not in _names():
        raise InputError(f"unknown operator {name!r}. {nearest(str(name), _names())}")
    return importlib.import_module(f"vizkit.operators.{name}").OPERATOR


def operators() -> Mapping[str, Operator]:
    """Every operator, by name."""
    return MappingProxyType({name: find(name) for name in _names()})
