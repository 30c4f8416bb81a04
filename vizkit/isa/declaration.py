"""All that is known of an instruction, declared once. No other layer needs to know an instruction by its name."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from vizkit.isa.binding import Binding, ByHand, Scalar, Scratch, Tensor
from vizkit.isa.captions import Caption, check_caption, numbered
from vizkit.isa.costs import Cost
from vizkit.isa.form import AS_SCRATCH, Call, Form, Rules
from vizkit.isa.parts import Dtypes, Overlap, ReservedScratch, Trait, Use, Wiring
from vizkit.isa.registers import Registers
from vizkit.isa.vector import VectorForm
from vizkit.machine.description import Machine

# What a form may do with an operand, by its declared use. An atomic copy updates its result.
_ACCESSES = {
    Use.RESULT: ("write", "update"),
    Use.UPDATED: ("update",),
    Use.SOURCE: ("read",),
    Use.SCRATCH: ("scratch",),
    Use.NAMED: ("none",),
    Use.SCALAR: (),
}


@dataclass(frozen=True, kw_only=True, eq=False)
class Instruction:
    """One page of the manual. Every part but the last two must be given."""

    name: str
    summary: str  # what it computes, in a line
    operands: Mapping[str, Use]  # by the API's names and in its order. A form may leave some out
    dtypes: Dtypes
    build: Callable[..., Form]  # takes Rules and then the call's arguments
    wiring: Wiring
    registers: Registers
    overlap: Overlap | Mapping[str, Overlap]  # for all its sources, or for each by name
    scratch: Callable[[Form, str], ReservedScratch | None]  # takes the form and the chip family
    cost: Cost
    caption: Caption
    traits: tuple[Trait, ...] = ()
    binding: Binding | ByHand | None = None  # only copies, flags, modes and the like have none

    def __post_init__(self) -> None:
        parts = {part: value for part, value in vars(self).items() if part != "binding"}
        if missing := [part for part, value in parts.items() if value is None or value == ""]:
            raise TypeError(f"The declaration of {self.name} has no {', '.join(missing)}.")
        if isinstance(self.overlap, Mapping) and set(self.overlap) != set(self.sources):
            raise TypeError(f"{self.name} needs an overlap rule for each of {', '.join(self.sources)}.")
        if untyped := [name for name, each in self.arguments.parameters.items() if each.annotation is each.empty]:
            raise TypeError(f"The builder of {self.name} needs a type for {', '.join(untyped)}, to save a trace by.")
        check_caption(self.name, self.caption, self.operands)
        if isinstance(self.binding, Binding):
            self._check_binding(self.binding)

    def _check_binding(self, binding: Binding) -> None:
        bound = [each.name for each in binding.parameters if isinstance(each, Tensor | Scratch | Scalar)]
        if bound != list(self.operands):
            raise TypeError(f"The binding of {self.name} must take {', '.join(self.operands)}, in that order.")
        if sum(isinstance(each, Scalar) for each in binding.parameters) > 1:
            raise TypeError(f"{self.name} takes several scalars, and an event holds one.")

    @property
    def sources(self) -> list[str]:
        return [role for role, use in self.operands.items() if use is Use.SOURCE]

    def has(self, trait: Trait) -> bool:
        return trait in self.traits

    def overlap_of(self, source: str) -> Overlap:
        return self.overlap if isinstance(self.overlap, Overlap) else self.overlap[source]

    @cached_property
    def arguments(self) -> inspect.Signature:
        """What follows the instruction's name in a call."""
        _, *arguments = inspect.signature(self.build).parameters.values()
        return inspect.Signature(arguments)


INSTRUCTIONS: dict[str, Instruction] = {}


def declare(*instructions: Instruction) -> None:
    for instruction in instructions:
        if instruction.name in INSTRUCTIONS:
            raise TypeError(f"{instruction.name} is declared twice.")
        INSTRUCTIONS[instruction.name] = instruction


def declared(form: Form) -> Instruction:
    return INSTRUCTIONS[form.name]


def names_with(trait: Trait) -> set[str]:
    return {name for name, instruction in INSTRUCTIONS.items() if instruction.has(trait)}


def caption(form: Form) -> str:
    """With operand N's bytes as {placeN} and its buffer as {nameN}, which the player fills in, as it does {scalar}."""
    return numbered(declared(form).caption, form)


def build(call: Call, machine: Machine, steering: bytes | None = None) -> Form:
    """`steering` completes a form whose wiring depends on data."""
    instruction = INSTRUCTIONS[call[0]]
    rules = Rules(call[0], machine, instruction.dtypes.on(machine.family), steering or b"")
    form = instruction.build(rules, *call[1:])
    form.call, form.problems = call, tuple(rules.problems)
    form.resets = instruction.registers.resets.get(machine.family, ())
    _check_form(instruction, form)
    if steering is not None:
        form.steered_by = None
    return form


def _check_form(instruction: Instruction, form: Form) -> None:
    """A builder must keep to its declaration."""
    for operand in form.operands:
        use = Use.SCRATCH if operand.role.endswith(AS_SCRATCH) else instruction.operands.get(operand.role)
        if use is None or operand.access not in _ACCESSES[use]:
            raise TypeError(f"{form.name} does not declare an operand {operand.role} with access {operand.access!r}.")
    if form.steered_by is not None and instruction.wiring not in (Wiring.CHOSEN_BY_DATA, Wiring.MOVED_BY_DATA):
        raise TypeError(f"{form.name} does not declare that its wiring depends on data.")
    if isinstance(form, VectorForm) and form.wiring is None and instruction.wiring is not Wiring.LANE_BY_LANE:
        raise TypeError(f"{form.name} does not work lane by lane, so its form needs a wiring.")
