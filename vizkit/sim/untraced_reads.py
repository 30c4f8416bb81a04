"""Tying up the scalar reads whose trail was lost, as it is by float(), math.sqrt() or max().

A float that was read and never seen again is taken to feed the float scalars that follow it, up to the next such read.
That can name too many sources, and so keeps provenance from naming too few.
"""

import math

import numpy as np

from vizkit.isa import Trait, declared
from vizkit.trace import Recording
from vizkit.trace.columns import HIT_DTYPES, JoinColumns, LinkColumns


def tie_loose_ends(recording: Recording) -> None:
    hits, links = recording.hits, recording.links
    floating = np.array([dtype.floating for dtype in HIT_DTYPES])[hits.dtype]
    if not floating.any() or not (loose := np.flatnonzero(floating & ~hits.writes & ~_seen_again(recording))).size:
        return
    scalars = np.flatnonzero(
        recording.per_event([bool(form.scalar and form.scalar.floating) for form in recording.forms], bool)
    )
    rows = np.concatenate([loose, np.flatnonzero(floating & hits.writes)])
    moments = [
        *zip(recording.event_of_hit(rows).tolist(), rows.tolist(), strict=True),
        *((e, -1) for e in scalars.tolist()),
    ]
    joins = list(zip(*(column.tolist() for column in recording.joins), strict=True))
    linked = {
        (event, operand): origin for event, operand, origin in zip(*(each.tolist() for each in links), strict=True)
    }

    def join(left: int, right: int) -> int:
        if not left or not right:
            return left or right
        joins.append((left, right))
        return -len(joins)

    block, pending, used = -1, 0, False
    for event, row in sorted(moments):
        if (now := recording.columns.block.item(event)) != block:
            block, pending = now, 0
        if row >= 0 and not hits.writes[row]:
            pending, used = join(0 if used else pending, row + 1), False
        elif pending and row >= 0:
            hits.value_origin[row], used = join(hits.value_origin.item(row), pending), True
        elif pending and ((event, -1) in linked or not _is_plain_constant(recording, event)):
            linked[event, -1], used = join(linked.get((event, -1), 0), pending), True
    recording.joins = JoinColumns(*np.array(joins, np.int32).reshape(-1, 2).T.copy())
    table = np.array([(*key, origin) for key, origin in sorted(linked.items())], np.int64).reshape(-1, 3).T
    recording.links = LinkColumns(*(new.astype(old.dtype) for new, old in zip(table, links, strict=True)))


def _seen_again(recording: Recording) -> np.ndarray:
    """For each hit, whether its value reached a store, a scalar operand or an address."""
    hits, (left, right) = recording.hits, (column.tolist() for column in recording.joins)
    seen = set(np.concatenate([hits.value_origin, hits.address_origin, recording.links.origin]).tolist())
    for at in reversed(range(len(left))):
        if -at - 1 in seen:
            seen |= {left[at], right[at]}
    return np.isin(np.arange(1, hits.buffer.size + 1), list(seen))


def _is_plain_constant(recording: Recording, event: int) -> bool:
    """Filling with zero or an infinity is how a kernel starts afresh."""
    form = recording.form(event)
    assert form.scalar is not None
    if not declared(form).has(Trait.FILLS):
        return False
    return abs(form.scalar.from_bits(recording.columns.scalar.item(event))) in (
        0,
        math.inf,
    )
