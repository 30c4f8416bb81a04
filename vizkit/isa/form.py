"""A Form is one instruction with everything fixed but its addresses and its scalar."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from vizkit.isa.layout import DATA_BLOCK, Layout
from vizkit.isa.memory import Memory
from vizkit.machine.description import Machine
from vizkit.machine.dtypes import DType

Call = tuple[Any, ...]
PIPES = ("S", "MTE2", "V", "MTE3")


class Place(Protocol):
    """Where an operand starts."""

    @property
    def memory(self) -> Memory: ...
    @property
    def address(self) -> int: ...


class Operand(NamedTuple):
    role: str  # the API's name for it: "dst", "src0", ...
    access: Literal["read", "write", "update", "none"]  # an update reads and then writes
    dtype: DType
    layout: Layout  # every byte touched; a lane is one element of it
    alignment: int = DATA_BLOCK  # what its address must be a multiple of
    payload: Layout | None = None  # the part that is not padding, where there is padding
    strides: tuple[int, int] | None = None  # a repeat form's block and repeat strides, in data blocks

    @property
    def reads(self) -> bool:
        return self.access in ("read", "update")

    @property
    def writes(self) -> bool:
        return self.access in ("write", "update")

    @property
    def lanes(self) -> int:
        return self.layout.nbytes // self.dtype.itemsize

    def offsets(self) -> np.ndarray:
        """The byte offset of each lane."""
        return self.layout.offsets(self.dtype.itemsize)


class Feed(NamedTuple):
    """Lane `src[i]` of operand `operand` feeds lane `dst[i]` of operand 0."""

    operand: int
    dst: np.ndarray
    src: np.ndarray
    steers: bool = False  # it chooses which data arrives (an offset, a mask), and is not that data


class Sync(NamedTuple):
    """How an instruction orders pipes. A barrier's pipes are both the one it drains, or "ALL"."""

    action: Literal["set", "wait", "barrier", "sync_all"]
    source: str
    target: str


@dataclass(eq=False)
class Form:
    """The base does nothing to memory: flags, queue calls and mode changes."""

    name: str
    kind: str
    pipe: str
    params: dict[str, Any] = field(default_factory=dict)
    operands: tuple[Operand, ...] = ()  # the destination first
    scalar: DType | None = None  # the type of its scalar operand, if it has one
    sync: Sync | None = None
    problems: tuple[str, ...] = ()  # each parameter that the hardware cannot take, in words
    call: Call = ()

    @property
    def moves_data(self) -> bool:
        return self.kind not in ("queue", "sync")

    @property
    def waits(self) -> bool:
        return self.sync is not None and self.sync.action == "wait"

    def run(self, places: Sequence[Place], scalar: int) -> int:
        """Execute it. Returns the worst undefined Mark that reached GM or an address, else 0."""
        return 0

    def feeds(self) -> list[Feed]:
        """Which source lanes feed which result lanes. The scalar, if any, feeds them all."""
        return []

    def passes(self, addresses: Sequence[int]) -> Sequence["Form"]:
        """The forms that do the same in turn, each reading before it writes: several if operands overlap."""
        return (self,)


class Rules:
    """Holds a builder's parameters to the hardware's limits, and collects what breaks them."""

    def __init__(self, name: str, machine: Machine) -> None:
        self.name, self.machine, self.family = name, machine, machine.family
        self.problems: list[str] = []

    def report(self, problem: str) -> None:
        self.problems.append(problem)

    def fit(self, parameter: str, value: int, bits: int) -> int:
        """The value as an unsigned field of that width holds it."""
        held = value % (1 << bits)
        if held != value:
            # A field of 17 to 31 bits is filled from a uint32_t, and that is the number a debugger or a log shows.
            unsigned = f", which reads as {value % (1 << 32):,} unsigned," if value < 0 and 16 < bits < 32 else ""
            self.report(
                f"{parameter} = {value:,}{unsigned} does not fit its {bits}-bit field (0 to {(1 << bits) - 1:,}), "
                f"so the hardware runs it as {held:,}"
            )
        return held

    def takes(self, dtype: DType, on_a2: str, adds_on_950: str = "") -> None:
        """Report a dtype that this family's instruction lacks. Both lists are names with spaces between."""
        names = f"{on_a2} {adds_on_950 if self.family == '950' else ''}".split()
        if self.family == "310P":
            names = [name for name in names if name != "bfloat16"]
        if dtype.name not in names:
            self.report(f"{self.name} has no {dtype.name} form on {self.family} chips; it takes {', '.join(names)}")


Builder = Callable[..., Form]
_BUILDERS: dict[str, Builder] = {}


def defines(*names: str) -> Callable[[Builder], Builder]:
    """Register `builder(rules, *arguments)` as the one definition of these instructions."""

    def register(builder: Builder) -> Builder:
        _BUILDERS.update(dict.fromkeys(names, builder))
        return builder

    return register


def build(call: Call, machine: Machine) -> Form:
    rules = Rules(call[0], machine)
    form = _BUILDERS[call[0]](rules, *call[1:])
    form.call, form.problems = call, tuple(rules.problems)
    return form
