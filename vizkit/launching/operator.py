"""What an operator's folder provides, and what its functions are given."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np

from vizkit.analysis.checks import Check
from vizkit.errors import InputError, nearest
from vizkit.inputs.samples import Contents, Draw
from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.launching.parts import Rows, Slab
from vizkit.launching.plans import Share
from vizkit.launching.ports.drawing import Sheet
from vizkit.machine.chips import Chip
from vizkit.trace import Expected, Recording, Tiling


class TilingData(SimpleNamespace):
    """The tiling struct as a kernel sees it: each field is an attribute."""


@dataclass(frozen=True)
class Job:
    """One call of an operator, without its data. `specs` omits optional tensors that were not given."""

    operator: str
    chip: Chip
    specs: Mapping[str, TensorSpec]
    attributes: Mapping[str, Any]
    drawn: frozenset[str] = frozenset()  # the tensors that were given as a TensorSpec, and so get valid sample data

    def require(self, tensor: str, holds: bool, rule: str) -> None:
        """Refuse the job, naming the tensor, its value and the rule, unless the rule holds."""
        if not holds:
            raise InputError(f"{self.operator}: {tensor} is {self.specs[tensor]}, but {rule}")

    def require_dtype(self, tensor: str, *names: str) -> None:
        choices = " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))
        self.require(tensor, self.specs[tensor].dtype.name in names, f"its dtype must be {choices}")


@dataclass(frozen=True)
class Staged:
    """What the host hands to the device.

    `arguments` are the kernel's, by name. An input that the kernel writes is an output in place.
    `swapped` names the tensors in which the host exchanged two axes; outputs are exchanged back for the caller.
    A Sample is not rearranged: it is drawn in the swapped shape, and the caller sees that swapped back.
    `notes` add what only the data can tell to the plan's notes, and `least_steps` to the operator's own bound.
    """

    arguments: Mapping[str, Any]
    swapped: Mapping[str, tuple[int, int]] = field(default_factory=dict)
    notes: Sequence[str] = ()
    least_steps: Callable[[Tiling, Share], int] | None = None


@dataclass(frozen=True)
class Example:
    """A small call worth watching: `run(operator, chip=chip, **arguments)`."""

    name: str
    description: str
    arguments: Mapping[str, Any]
    chip: Chip
    known_difference: str = ""  # why its result is not the reference's, if it shows a fault on purpose
    upstream_fault: str = ""  # a sentence on the fault of upstream's that its findings show


@dataclass(frozen=True, kw_only=True)
class Operator:
    """Everything about one operator. A folder of `vizkit.operators` with an `OPERATOR` is found by its name."""

    name: str
    summary: str
    difficulty: int = 3  # from 1 to 5. The gallery starts with the easiest.
    tensors: tuple[str, ...]
    optional_tensors: tuple[str, ...] = ()
    attributes: Mapping[str, Any] = field(default_factory=dict)  # with their defaults
    output: str
    family: str = "A2"  # of the default chip, and of a chip that names none
    examples: tuple[Example, ...]
    struct_goes_on: bool = False  # upstream's tiling struct has these fields first, and then another kernel's

    tidy: Callable[[dict[str, Any]], dict[str, Any]] = dict  # rewrites raw arguments, such as a number for a tensor

    # Planning sees shapes and never data.
    check: Callable[[Job], None]  # raises InputError
    tile: Callable[[Job], tuple[Tiling, str]]  # the tiling, and why its key was chosen
    axes: Callable[[Job], Mapping[str, int]]  # the view of the work that shares are boxes in
    divides: str | None = None  # the tensor that `axes` describe, if it is not the output
    # A name for each tensor's dtype and then for each of its sizes, such as "T batch heads -". The explorer keeps
    # equal names in step. "-" is a fixed size, and "batch*heads" a product.
    signature: Callable[[Job], Mapping[str, str]] = lambda job: {}
    share: Callable[[Job, Tiling, int], Share]
    # No more than the events and scalar accesses that a share takes, so that too long a launch is refused at once.
    least_steps: Callable[[Job, Tiling, Share], int] = lambda job, tiling, share: share.tiles
    notes: Callable[[Job, Tiling], Sequence[str]] = lambda job, tiling: ()

    # Running.
    kernels: Mapping[int, Callable[..., None]]  # by tiling key
    # How to draw valid sample data, given the tensors that the caller did supply and the seed. Others get any values.
    draws: Callable[[Job, Mapping[str, Contents], int], Mapping[str, Draw]]
    stage: Callable[[Job, Mapping[str, Contents], TilingData], Staged]
    # The documented output, in the caller's layout, with its tolerance and the part of it that is promised.
    reference: Callable[[Job, Mapping[str, np.ndarray]], Expected]
    # A smaller call of `reference` that covers these flat elements of the output, all promised, from the staged
    # inputs. It lets a trace of a few blocks be compared without making whole tensors.
    slab: Callable[[Job, Mapping[str, Rows], range], Slab] | None = None
    # For faults that only this operator knows, such as an index out of range. They also run on loaded traces.
    checks: tuple[Check, ...] = ()
    # Its own drawing in the player, from the trace alone. Given blocks, the most wanted first, it yields series of
    # sheets: one series for each block, or one for all. The player takes as many as it has room for.
    picture: Callable[[Recording, Sequence[int]], Iterator[Iterator[Sheet]]] = lambda recording, blocks: iter(())

    @property
    def tensor_names(self) -> tuple[str, ...]:
        return (*self.tensors, *self.optional_tensors)

    @property
    def argument_names(self) -> tuple[str, ...]:
        return (*self.tensor_names, *self.attributes)

    def check_names(self, names: Iterable[str], also_suggest: Iterable[str] = ()) -> None:
        """Refuse a name that is none of its arguments."""
        known = self.argument_names
        for name in names:
            if name not in known:
                raise InputError(f"{self.name} has no argument {name!r}. {nearest(name, [*known, *also_suggest])}")
