"""The names that an operator takes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from vizkit.errors import InputError, nearest


@dataclass(frozen=True, kw_only=True)
class Signature:
    """An operator's tensors and attributes, as a vendor's definition lists them."""

    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()  # one that is also an input is written in place
    optional: tuple[str, ...] = ()  # the inputs and outputs that may be left out
    lists: tuple[str, ...] = ()  # the inputs and outputs that are lists of tensors
    attributes: Mapping[str, Any] = field(default_factory=dict)  # with their defaults
    required_attributes: tuple[str, ...] = ()
    takes_outputs: bool = False  # whether a caller may give an output, in place of the one that `tile` infers

    # A bare function declares no roles: each parameter is a tensor if it is given one, and else an attribute.
    untyped: tuple[str, ...] = ()
    left_to_tiler: tuple[str, ...] = ()  # those of `untyped` that only the kernel names, if there is a tiler

    @property
    def tensors(self) -> tuple[str, ...]:
        """Those that a caller may give."""
        return tuple(dict.fromkeys(self.inputs + self.outputs)) if self.takes_outputs else self.inputs

    @property
    def declared(self) -> tuple[str, ...]:
        """The names that have a role."""
        return (*self.tensors, *self.required_attributes, *self.attributes)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.declared, *self.untyped)

    def check_names(self, title: str, names: Iterable[str], also_suggest: Iterable[str] = ()) -> None:
        """Refuse a name that is none of these. `title` is the operator's name."""
        known, noun = self.names, "argument" if self.tensors else "parameter"
        for name in names:
            if name not in known:
                raise InputError(f"{title} has no {noun} {name!r}. {nearest(name, [*known, *also_suggest])}")
