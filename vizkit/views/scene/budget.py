"""Which events a scene has room for."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vizkit.hardware.errors import InputError
from vizkit.isa import Bursts, Form
from vizkit.trace import Recording


@dataclass(frozen=True)
class Budget:
    """`steps` counts events and scalar hits, a large transfer as several. `value_bytes` is after compression."""

    steps: int = 60_000
    value_bytes: int = 1_250_000


@dataclass(frozen=True)
class Choice:
    blocks: list[int]  # those carried, the most wanted first
    events: np.ndarray  # those carried, ascending
    hit_limit: int  # hits carried of any one scalar run
    cut: bool  # whether the first block alone was too long, and lost its end


def check_block(recording: Recording, block: int | None) -> int | None:
    """The block that a caller asked to see. Negative numbers count from the end."""
    if block is None:
        return None
    count = recording.block_dim
    if not isinstance(block, int | np.integer) or not -count <= block < count:
        raise InputError(f"block={block!r} is not a block of this launch. Choose from 0 to {count - 1}.")
    block = operator.index(block) % count
    if block not in recording.blocks:
        raise InputError(f"Block {block} was not traced. Run again with blocks=[{block}].")
    return block


def check_event(recording: Recording, event: int) -> int:
    """An event's index. Negative numbers count from the end."""
    count = max(1, len(recording))
    if not isinstance(event, int | np.integer) or not -count <= event < count:
        raise InputError(f"{event!r} is not the index of an event. Choose from 0 to {count - 1:,}.")
    return operator.index(event) % count


def _cost(form: Form) -> float:
    """In steps. The browser keeps several bytes for each byte of GM that is touched, and a row for each burst."""
    cost = 1.0
    for operand in form.operands:
        layout = operand.layout
        runs = 1 if layout.contiguous else layout.count if isinstance(layout, Bursts) else len(layout.spans())
        cost += runs / 16 + min(layout.nbytes, 1 << 18) / (8192 if form.kind == "vector" else 512)
    return cost


def choose(recording: Recording, wanted: int | None, budget: Budget, at_fault: Sequence[int] = ()) -> Choice:
    """Carry the wanted block, then those that went wrong, the first, the last (it has the tail), and the rest."""
    block_of = recording.columns.block
    costs = recording.per_event([_cost(form) for form in recording.forms], np.float64)
    costs[recording.scalar_runs] = np.diff(recording.first_hit)
    totals = np.bincount(block_of, costs, recording.block_dim)
    traced = sorted(recording.blocks)
    asked = [] if wanted is None else [wanted]
    order = list(dict.fromkeys([*asked, *at_fault, *recording.stopped, *traced[:1], *traced[-1:], *traced]))
    blocks = order[: max(1, int(np.searchsorted(np.cumsum(totals[order]), budget.steps, side="right")))]
    events = np.flatnonzero(np.isin(block_of, blocks))
    spent_before = np.cumsum(costs[events]) - costs[events]
    cut = bool(totals[blocks].sum() > budget.steps)
    return Choice(blocks, events[spent_before < budget.steps], budget.steps, cut)
