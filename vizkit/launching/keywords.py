"""Keyword arguments where an operator's name is also an option's, or one that Python reserves.

The operator's name wins, and the option takes a trailing underscore: `seed=7, seed_=1`.
"""

from collections.abc import Collection, Mapping
from typing import Any

from vizkit.launching.signature import Signature


def keywords(signature: Signature, values: Mapping[str, Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """What to call `vizkit.run`, `plan` or `sweep` with."""
    declared = signature.declared
    return {**values, **{f"{name}_" if name in declared else name: value for name, value in options.items()}}


def options_first(signature: Signature, given: Mapping[str, Any], options: Collection[str]) -> dict[str, Any]:
    """A caller's keywords as Python must bind them: it is the operator's value that then has the underscore."""
    shared = [name for name in options if name in signature.declared]
    exchanged = {name: f"{name}_" for name in shared} | {f"{name}_": name for name in shared}
    return {exchanged.get(name, name): value for name, value in given.items()}


def under_own_names(signature: Signature, values: Mapping[str, Any]) -> dict[str, Any]:
    """The values, with `lambda_` as `lambda` if that is what the operator calls it."""
    declared = signature.declared
    own = {f"{name}_": name for name in declared if f"{name}_" not in declared and name not in values}
    return {own.get(name, name): value for name, value in values.items()}
