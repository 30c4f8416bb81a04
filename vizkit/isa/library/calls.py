"""What the library's calls share. Each is one step with its documented result, where a device runs many."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from string import Template
from typing import Any, NamedTuple

import numpy as np

from vizkit.isa.addressing import Mask
from vizkit.isa.binding import Binding, ByHand, Scratch, cpp_name
from vizkit.isa.captions import Caption, check_caption
from vizkit.isa.declaration import Instruction
from vizkit.isa.form import AS_SCRATCH, Caution, Form, Operand, Place, Rules
from vizkit.isa.layout import Bursts, Layout, Listed
from vizkit.isa.memory import POISON, Mark
from vizkit.isa.parts import ReservedScratch, Trait, Use, no_scratch
from vizkit.isa.registers import USES_MASK
from vizkit.isa.vector import VectorForm
from vizkit.machine.dtypes import uint8

SCRATCH = Scratch().name
WHOLE_MASK = ((1 << 64) - 1,) * 2


class Room(NamedTuple):
    """The scratch that a call may use."""

    nbytes: int
    is_given: bool  # as sharedTmpBuffer; otherwise it is the UB that InitBuffer has not handed out


@dataclass(eq=False, kw_only=True)
class LibraryForm(VectorForm):
    """Its operands find their tensors by role. Where scratch and a result meet, the result is what stays."""

    # The flags that it sets and waits for inside, such as "V_S". A pipe's name alone is a barrier.
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    mask_left: Mask | None = WHOLE_MASK  # in normal mode. With None it leaves the mask and its mode alone
    leaves_counter_mode: bool = False  # and then mask_left is a count
    rereads: tuple[str, ...] = ()  # the sources that the vendor's code reads again after it first writes a result
    refusal: str = ""  # names a form that is not modelled

    def __post_init__(self) -> None:
        super().__post_init__()
        self.params = {**self.params, "library_call": True}
        self._spoiled, self._scratch = self._scratch, []

    def run(self, places: Sequence[Place], scalar: int) -> int:
        worst = super().run(places, scalar)
        if self._spoiled and not self._is_empty:
            self._spoil(places)
        return worst

    def _spoil(self, places: Sequence[Place]) -> None:
        kept = []
        for at, result in self._results:
            data, marks = places[at].memory.read(result.layout, places[at].address)
            kept.append((places[at], result.layout, data.copy(), None if marks is None else marks.copy()))
        for at, operand in self._spoiled:
            data, marks = (np.full(operand.layout.nbytes, byte, np.uint8) for byte in (POISON, Mark.UNDEFINED))
            places[at].memory.write(operand.layout, places[at].address, data, marks)
        for place, layout, data, marks in kept:
            place.memory.write(layout, place.address, data, marks)


def scratch(
    rules: Rules, room: Room | tuple[int, bool], least: int, used: Layout | None = None, works_from: int | None = None
) -> tuple[Operand, ...]:
    """The scratch operand, if the call writes any. `used` is what the vendor's code writes, if not `least` bytes.

    `least` is the documented minimum. `works_from` is the size below which the code really fails, if that is lower.
    """
    nbytes, is_given = room
    if nbytes < least:
        problem = f"{rules.name} needs at least {least:,} B of scratch, and its sharedTmpBuffer has {nbytes:,} B"
        if not is_given:
            problem = (
                f"{rules.name} takes its scratch from the UB that InitBuffer has not handed out. It needs at least "
                f"{least:,} B, and {nbytes:,} B are left; leave more, or give it a sharedTmpBuffer"
            )
        works = works_from is not None and nbytes >= works_from
        rules.report(Caution(f"{problem} (today's library works with less, in more rounds)") if works else problem)
    layout = _within(Bursts(least) if used is None else used, nbytes)
    return (Operand(SCRATCH, "scratch", uint8, layout),) if layout.nbytes else ()


def _within(layout: Layout, nbytes: int) -> Layout:
    if layout.high <= nbytes:
        return layout
    if layout.contiguous:
        return Bursts(max(nbytes - layout.low, 0), low=layout.low)
    offsets = layout.offsets()
    return Listed(offsets[offsets < nbytes], 1)


def spoiled(source: Operand) -> Operand:
    """For isReuseSource: a further operand, which leaves the source's bytes undefined."""
    return source._replace(role=source.role + AS_SCRATCH, access="scratch")


def library_call(
    *,
    name: str,
    operands: Mapping[str, Use],
    binding: Binding | ByHand,
    caption: Caption,
    scratch: Callable[[Form, str], ReservedScratch | None] = no_scratch,
    traits: tuple[Trait, ...] = (),
    **parts: Any,
) -> Instruction:
    """Takes the parts of an Instruction but its registers: the form says what it leaves in the mask."""
    check_caption(name, caption, operands)
    return Instruction(
        name=name,
        operands=operands,
        binding=replace(binding, library=True) if isinstance(binding, Binding) else binding,
        registers=USES_MASK,
        scratch=scratch,
        caption=partial(_labelled, caption),
        traits=(*traits, Trait.LIBRARY),
        **parts,
    )


def _labelled(caption: Caption, form: Form) -> str:
    text = Template(caption).substitute(form.params) if isinstance(caption, str) else caption(form)
    spent = " and ".join(f"{{{each.role}.name}}" for each in form.operands if each.access == "scratch")
    return f"makes the library call {cpp_name(form.name)}, which {text}" + (
        f" It uses {spent} as scratch." if spent else ""
    )
