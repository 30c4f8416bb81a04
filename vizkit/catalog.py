"""Finds operators by name. Nothing below this module knows which ports there are."""

import functools
import importlib
import os
import pkgutil
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any
from weakref import WeakKeyDictionary

from vizkit import operators
from vizkit.analysis.checks import check
from vizkit.analysis.checks.findings import Finding
from vizkit.errors import InputError, nearest
from vizkit.launching.kernel_operator import KernelOperator
from vizkit.launching.operator import Function, Operator
from vizkit.launching.ports.port import Port
from vizkit.trace import Recording

Target = str | os.PathLike[str] | Operator | Function  # what the public functions take

_FINDINGS: WeakKeyDictionary[Recording, tuple[Finding, ...]] = WeakKeyDictionary()


def operator_for(target: Target, tiler: Function | None = None, reference: Function | str | None = None) -> Operator:
    """The operator that a port's name, a folder, an operator, or a kernel with its tiler stands for."""
    operator = named(target)
    if not isinstance(operator, Operator):
        operator = KernelOperator(operator, tiler)
    elif tiler is not None:
        raise InputError(f"{operator.name} has its own tiler. To change its tiling, pass tiling=.")
    return operator.with_reference(reference)


def named(target: Target) -> Operator | Function:
    """The port or the folder that a name stands for. Anything else is returned as it is."""
    if not isinstance(target, str | os.PathLike):
        return target
    if isinstance(target, str) and (target in port_names() or not ("/" in target or os.path.isdir(target))):
        return port(target)
    return folder_operator(target)


def folder_operator(path: str | os.PathLike[str], name: str | None = None, **building: Any) -> Operator:
    """`building` are `defines` and `include_dirs`."""
    from vizkit.cpp.folders.operator_folder import OperatorFolder  # the C++ side loads on use
    from vizkit.launching.folders.operator import FolderOperator

    return FolderOperator(OperatorFolder(path, name, **building))


def port(name: str) -> Port:
    if name not in port_names():
        choices = nearest(str(name), port_names())
        raise InputError(f"unknown operator {name!r}. {choices} For an operator of your own, give its folder's path.")
    return importlib.import_module(f"{operators.__name__}.{name}").OPERATOR


def ports() -> Mapping[str, Port]:
    """Every port, by name."""
    return MappingProxyType({name: port(name) for name in port_names()})


def port_of(recording: Recording) -> Port | None:
    """The port that made a recording, if one did and this release has it."""
    name = recording.operator
    return port(name) if name is not None and name in port_names() else None


def findings(recording: Recording) -> tuple[Finding, ...]:
    """Those of the general checks and of the port's own. The player and the command line both ask, so they are kept."""
    if recording not in _FINDINGS:
        maker = port_of(recording)
        _FINDINGS[recording] = tuple(check(recording, maker.extras.checks if maker else ()))
    return _FINDINGS[recording]


@functools.cache
def port_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(operators.__path__) if module.ispkg)
