"""Where a plan's shares and buffers lie, for whatever describes, checks or draws them."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vizkit.launching.plans import Plan, Share


def short_tiles(share: Share) -> int:
    return share.tails if share.tiles > 0 and share.tail_len < share.tile_len else 0


def boxes_of(share: Share) -> list[Mapping[str, range]]:
    """What it really works on: nothing, if it has no tile."""
    boxes: list[Mapping[str, range]] = [dict.fromkeys(share.ranges, piece) for piece in share.pieces]
    return (boxes or [share.ranges]) if share.tiles > 0 and all(share.ranges.values()) else []


def buffer_spans(share: Share) -> list[range]:
    """Where each buffer lies in UB."""
    spans = [range(0)]
    for buffer in share.buffers:
        start = spans[-1].stop if buffer.address is None else buffer.address
        spans.append(range(start, start + buffer.nbytes))
    return spans[1:]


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
