"""Plans a launch: from shapes alone, or from a trace where shapes do not tell."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from vizkit.analysis.words import counted
from vizkit.launching.explanation_text import reason_of
from vizkit.launching.operator import Operator
from vizkit.launching.plan_text import describe_box
from vizkit.launching.plans import Plan, divided_axes
from vizkit.launching.running import TiledJob, tile, trace
from vizkit.launching.shares import Share, boxes_of
from vizkit.launching.tilings import Overrides
from vizkit.launching.traced_plans import plan_of
from vizkit.machine.chips import Chip
from vizkit.sim.arguments import chosen_blocks
from vizkit.trace import Tiling


def plan(
    operator: Operator,
    values: Mapping[str, Any],
    *,
    chip: Chip | str | None = None,
    tiling: Any = None,
    tiling_key: int | None = None,
    block_dim: int | None = None,
    need_shares: bool = False,
    explained: bool = True,
    **trace_options: Any,
) -> Plan:
    """The tiling that the tiler would choose, or the one given, with each block's share and buffers.

    An operator with no `division` has no shares in its plan, unless `need_shares` has it traced to find them.
    A caller that reads no reason saves a folder's second build with `explained=False`.
    """
    tiled = tile(operator, values, chip, Overrides(tiling, tiling_key, block_dim))
    made = _plan_of(tiled, need_shares, trace_options)
    used = tiled.used
    made = dataclasses.replace(made, outputs=used.outputs, workspace_bytes=used.workspace_bytes, hangs=used.hangs)
    if explained and (explanation := operator.explain(tiled.job, tiled.chosen)):
        chosen = Tiling(tiled.chosen.key, tiled.chosen.block_dim, tiled.chosen.fields)
        reason = _with_given_key(tiled, reason_of(explanation))
        return dataclasses.replace(made, reason=reason, explanation=explanation, chosen=chosen)
    return made


def _with_given_key(tiled: TiledJob, reason: str) -> str:
    if tiled.used.key == tiled.chosen.key:
        return reason
    return f"This key was given. The tiler chose {tiled.chosen.key}: {reason}"


def _plan_of(tiled: TiledJob, need_shares: bool, trace_options: Mapping[str, Any]) -> Plan:
    operator, job, chosen, used = tiled
    division = operator.extras.division
    if operator.plan_is_traced or (need_shares and division is None):
        return plan_of(trace(tiled, **trace_options), operator, chosen.reason)

    shares, quirks = _shares_and_quirks(tiled)
    made = Plan(
        used.key,
        used.block_dim,
        used.fields,
        operator=operator.name,
        chip=job.chip,
        reason=_with_given_key(tiled, chosen.reason),
        tensor=division.tensor if division else "",
        axes=division.axes(job) if division else {},
        shares=tuple(shares),
        notes=(*used.notes, *quirks),
    )
    # Where the tiler's own shares go wrong, the operator's notes say so.
    if shares and tiled.changes:
        return dataclasses.replace(made, notes=(*made.notes, *_misfits(made)))
    return made


def _shares_and_quirks(tiled: TiledJob) -> tuple[list[Share], list[str]]:
    """Given values may make no sense. A block whose share cannot be worked out then has none."""
    job, tiling, extras = tiled.job, tiled.used, tiled.operator.extras
    senseless = (ArithmeticError, LookupError) if tiled.changes else ()
    blocks = chosen_blocks(tiling.block_dim, None)[1]
    shares, failures = [], {}
    if extras.division is not None:
        for block in blocks:
            try:
                shares.append(extras.division.share(job, tiling, block))
            except senseless as error:
                shares.append(Share(block, {}, 0, 0, 0, ()))
                failures[block] = error
    try:
        quirks = list(extras.notes(job, tiling))
    except senseless:
        quirks = []
    for block, failure in list(failures.items())[:1]:
        cause = "divides by zero" if isinstance(failure, ZeroDivisionError) else "goes beyond what the tiling can hold"
        others = f", as does that of {len(failures) - 1:,} more" if len(failures) > 1 else ""
        quirks.append(f"With these values, working out the share of block {block} {cause}{others}.")
    return shares, quirks


def _misfits(plan: Plan) -> Iterator[str]:
    """The first place where the shares leave the tensor, leave a gap, and overlap."""
    sizes = divided_axes(plan)
    boxes = [
        (share.block, {axis: box.get(axis, range(size)) for axis, size in sizes.items()})
        for share in plan.shares
        for box in boxes_of(share)
    ]
    for block, box in boxes:
        if any(span.start < 0 or span.stop > sizes[axis] for axis, span in box.items()):
            yield f"Block {block} has {describe_box(box)}, which is not all inside {plan.tensor}."
            break

    # Cut each axis at every edge, and count the owners of each cell.
    def inside(at: int, axis: str) -> int:
        return min(max(at, 0), sizes[axis])

    edges = {
        axis: sorted({0, size, *(inside(at, axis) for _, box in boxes for at in (box[axis].start, box[axis].stop))})
        for axis, size in sizes.items()
    }
    cell = {axis: {at: index for index, at in enumerate(cuts)} for axis, cuts in edges.items()}
    owners = np.zeros([len(cuts) - 1 for cuts in edges.values()], np.int32)
    for _, box in boxes:
        owners[tuple(slice(*(cell[a][inside(at, a)] for at in (box[a].start, box[a].stop))) for a in sizes)] += 1
    for wrong, who in ((owners == 0, "No block"), (owners > 1, "More than one block")):
        if wrong.any():
            first, *rest = np.argwhere(wrong).tolist()
            place = {axis: range(*edges[axis][at : at + 2]) for axis, at in zip(sizes, first, strict=True)}
            more = f", and likewise in {counted(len(rest), 'more place')}" if rest else ""
            yield f"{who} has {describe_box(place) if place else 'any'} of {plan.tensor}{more}."
