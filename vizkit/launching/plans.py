"""What can be said about a launch from shapes alone."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from vizkit.analysis.words import counted
from vizkit.cpp.folders.platforms import system_workspace_bytes
from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.launching import explanation_text
from vizkit.launching.plan_text import describe_chip, describe_field, share_rows, table
from vizkit.launching.shares import Reservation, Share
from vizkit.machine.chips import Chip
from vizkit.trace import Tiling

if TYPE_CHECKING:  # the C++ side loads on use
    from vizkit.cpp.folders.explaining.explanation import Explanation


@dataclass(frozen=True, kw_only=True, repr=False)
class Plan(Tiling):
    """An operator's tiling, with why its key was chosen and what each block will do.

    The blocks divide up the tensor named `tensor`, seen with the named `axes` (neighbouring axes may be merged).
    `shares` is empty for an operator that cannot tell them without a trace.
    `notes` tell of host-side steps, and of upstream's quirks that will spoil this launch's result.
    The members after `notes` are those of an operator's folder, whose `reason` has a line for each comparison.
    """

    operator: str
    chip: Chip
    reason: str
    tensor: str
    axes: Mapping[str, int]
    shares: tuple[Share, ...]
    notes: tuple[str, ...]
    outputs: Mapping[str, TensorSpec] = field(default_factory=dict)
    workspace_bytes: int | None = None  # with the system's share
    hangs: bool = False  # known without a run; a note says why
    explanation: Explanation | None = None
    chosen: Tiling | None = None  # what the explanation is of: the tiler's values, before any were given

    def __repr__(self) -> str:
        return f"{self.operator} on {describe_chip(self.chip)}\n\n{describe_plan(self)}"

    @property
    def budget(self) -> tuple[Reservation, ...]:
        """The buffers of the block that reserves the most."""
        return fullest_share(self).buffers if self.shares else ()

    @property
    def idle_cores(self) -> int:
        return max(0, self.chip.cores - self.block_dim)


def fullest_share(plan: Plan) -> Share:
    """The one that reserves the most UB."""
    distinct = (next(alike) for _, alike in itertools.groupby(plan.shares, lambda share: share.buffers))
    return max(distinct, key=lambda share: share.ub_bytes)


def divided_axes(plan: Plan) -> dict[str, int]:
    """The axes that the blocks divide up, with their sizes. A forced key may bring an axis of its own."""
    ends: dict[str, int] = {}
    for share in plan.shares:
        ends |= {axis: max(span.stop, ends.get(axis, 1)) for axis, span in share.ranges.items()}
    return {axis: plan.axes.get(axis, end) for axis, end in ends.items()}


def describe_plan(plan: Plan) -> str:
    cores = describe_cores(plan)
    if plan.explanation and plan.chosen:
        lines = explanation_text.describe_key(plan.key, plan.chosen.key, plan.explanation)
        if plan.fields:
            lines += ["\nFields", *explanation_text.field_rows(plan.fields, plan.chosen.fields, plan.explanation)]
        if plan.block_dim == plan.chosen.block_dim and plan.explanation.blocks:
            cores += f" (set at {plan.explanation.blocks.place})"
    else:
        lines = [
            f"Tiling key {plan.key}. {plan.reason}" if plan.key else plan.reason,
            *table((name, describe_field(value)) for name, value in plan.fields.items()),
        ]
    if plan.outputs:
        lines += ["\nOutputs", *table(plan.outputs.items())]
    if plan.workspace_bytes is not None:
        lines.append(f"\n{_describe_workspace(plan, plan.workspace_bytes)}")
    if plan.shares:
        lines += [
            f"\n{cores}, over {describe_tensor(plan)}",
            *table(share_rows(plan.shares)),
            f"\nUB: {describe_ub(plan, fullest_share(plan))}",
            *table((each.name, f"{each.slots} x {each.slot_bytes:,} B", each.holds) for each in plan.budget),
        ]
    else:
        lines.append(f"\n{cores}")
    return "\n".join([*lines, *(f"\nNote: {note}" for note in plan.notes)])


def plan_as_json(plan: Plan) -> dict[str, Any]:
    """`--tiling` reads it back."""
    document = {"key": plan.key, "block_dim": plan.block_dim, "fields": dict(plan.fields)}
    if plan.explanation is None:
        return document
    outputs = {name: {"shape": spec.shape, "dtype": spec.dtype.name} for name, spec in plan.outputs.items()}
    why = explanation_text.as_json(plan.explanation)
    return document | {"workspace_bytes": plan.workspace_bytes, "outputs": outputs, "reason": plan.reason, "why": why}


def _describe_workspace(plan: Plan, nbytes: int) -> str:
    place = explanation_text.set_at(plan.explanation.workspace) if plan.explanation else ""
    share = system_workspace_bytes(plan.chip)
    if nbytes == 0:
        return f"Workspace: 0 B{place}"
    own = f"{nbytes - share:,} B" if nbytes > share else "none"
    return f"Workspace: {nbytes:,} B{place}. The system keeps the first {share:,} B, and the kernel gets {own}."


def describe_cores(plan: Plan) -> str:
    if plan.block_dim > plan.chip.cores:
        return f"{counted(plan.block_dim, 'block')} taking turns on {counted(plan.chip.cores, 'core')}"
    return f"{counted(plan.block_dim, 'block')}, {counted(plan.idle_cores, 'idle core')}"


def describe_tensor(plan: Plan) -> str:
    return f"{plan.tensor} as [{', '.join(f'{axis} {size:,}' for axis, size in plan.axes.items())}]"


def describe_ub(plan: Plan, share: Share) -> str:
    reserved, limit = share.ub_bytes, plan.chip.ub_bytes
    verdict = f"{reserved - limit:,} B too many" if reserved > limit else f"{reserved / limit:.0%}"
    return f"{reserved:,} of {limit:,} B reserved ({verdict})"
