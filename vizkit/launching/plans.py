"""What can be said about a launch from shapes alone."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass

from vizkit.analysis.words import counted
from vizkit.launching.plan_text import describe_chip, describe_field, share_rows, table
from vizkit.launching.shares import Reservation, Share
from vizkit.machine.chips import Chip
from vizkit.trace import Tiling


@dataclass(frozen=True, kw_only=True, repr=False)
class Plan(Tiling):
    """An operator's tiling, with why its key was chosen and what each block will do.

    The blocks divide up the tensor named `tensor`, seen with the named `axes` (neighbouring axes may be merged).
    `shares` is empty for an operator that cannot tell them without a trace.
    `notes` tell of host-side steps, and of upstream's quirks that will spoil this launch's result.
    """

    operator: str
    chip: Chip
    reason: str
    tensor: str
    axes: Mapping[str, int]
    shares: tuple[Share, ...]
    notes: tuple[str, ...]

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
    lines = [
        f"Tiling key {plan.key}. {plan.reason}" if plan.key else plan.reason,
        *table((name, describe_field(value)) for name, value in plan.fields.items()),
    ]
    if plan.shares:
        lines += [
            f"\n{describe_cores(plan)}, over {describe_tensor(plan)}",
            *table(share_rows(plan.shares)),
            f"\nUB: {describe_ub(plan, fullest_share(plan))}",
            *table((each.name, f"{each.slots} x {each.slot_bytes:,} B", each.holds) for each in plan.budget),
        ]
    else:
        lines.append(f"\n{describe_cores(plan)}")
    return "\n".join([*lines, *(f"\nNote: {note}" for note in plan.notes)])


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
