"""Whether a recording's tables fit together, so that a damaged file fails on loading and never later."""

from typing import Any, get_type_hints

import numpy as np

from vizkit.machine.chips import MAX_CORES
from vizkit.machine.description import ALL_PIPES, GM
from vizkit.trace.columns import HIT_DTYPES
from vizkit.trace.recording import Recording
from vizkit.trace.tables import Buffer, Source


def check_consistent(recording: Recording) -> None:
    """Raises ValueError, naming the table that does not fit."""
    columns, operands, hits, links = recording.columns, recording.operands, recording.hits, recording.links
    for table in (columns, operands, hits, links, recording.joins, recording.taints, recording.overhangs):
        _require(len({column.size for column in table}) == 1, f"the lengths of {type(table).__name__}")
    for kind, rows in ((Buffer, recording.buffers), (Source, recording.sources)):
        types = tuple(get_type_hints(kind).values())
        _require(all(tuple(map(type, row)) == types for row in rows), f"the fields of a {kind.__name__}")
    texts = [recording.title, *recording.notes, *recording.groups, *recording.files.values()]
    _require(all(isinstance(text, str) for text in texts), "the texts")
    _require(all(isinstance(each, dict) for each in (recording.arguments, *recording.labels)), "the labels")
    kinds = {(name, type(value)) for labels in recording.labels for name, value in labels.items()}
    _require(all(kind in (int, float, str) for _, kind in kinds), "the labels")
    if recording.operator is not None:  # its picture computes with them
        _require(isinstance(recording.operator, str) and len(kinds) == len(dict(kinds)), "the operator's labels")
        numbers = [value for labels in recording.labels for value in labels.values() if not isinstance(value, str)]
        _require(all(abs(number) < 2**40 for number in numbers), "the operator's labels")
    _require(type(recording.block_dim) is int and 1 <= recording.block_dim <= MAX_CORES, "the blocks")
    _require(all(max(abs(each.address), abs(each.nbytes)) < 2**62 for each in recording.buffers), "the buffers")
    _require(all(_is_whole(form.call) and form.pipe in recording.pipes for form in recording.forms), "the forms")
    synced = {pipe for form in recording.forms if form.sync for pipe in (form.sync.source, form.sync.target)}
    _require(synced <= {*recording.pipes, ALL_PIPES}, "the flags")
    for tensor in recording.tensors.values():
        first, second = (0, 0) if tensor.swapped is None else tensor.swapped
        _require(tensor.swapped is None or {first, second} <= set(range(len(tensor.spec.shape))), "the swapped axes")

    events, origins = len(recording), (-recording.joins.left.size, hits.buffer.size + 1)
    references: list[tuple[str, Any, int, int]] = [
        ("forms", columns.form, 0, len(recording.forms)),
        ("sources", np.r_[columns.source, hits.source], 0, len(recording.sources)),
        ("labels", columns.labels, 0, len(recording.labels)),
        ("groups", columns.group, -1, len(recording.groups)),
        ("blocks", recording.blocks, 0, recording.block_dim),
        ("buffers", np.r_[operands.buffer, hits.buffer], 0, len(recording.buffers)),
        ("dtypes", hits.dtype, 0, len(HIT_DTYPES)),
        ("origins", np.r_[hits.value_origin, hits.address_origin, links.origin, *recording.joins], *origins),
        ("links", np.r_[links.event, recording.taints.event, recording.overhangs.event], 0, events),
        ("faults", [event for fault in recording.faults for event in (fault.event, *fault.related)], 0, events),
    ]
    for name, values, low, high in references:
        _require(not len(values) or low <= np.min(values) <= np.max(values) < high, f"the references to {name}")

    ub_blocks = [buffer.block for buffer in recording.buffers[len(recording.tensors) :]]
    _require(np.isin(np.r_[columns.block, ub_blocks, recording.stopped], recording.blocks).all(), "the blocks")
    gm = [(buffer.name, buffer.nbytes) for buffer in recording.buffers if buffer.space == GM]
    _require(gm == [(name, tensor.spec.nbytes) for name, tensor in recording.tensors.items()], "the tensors")
    _require(recording.first_operand[-1] == operands.buffer.size, "the operands")
    _require(recording.first_hit[0] == 0 and (np.diff(recording.first_hit) > 0).all(), "the scalar runs")
    _require(recording.runs.first_hit.size == recording.scalar_runs.size, "the scalar runs")
    _require(((columns.awaited >= -1) & (columns.awaited < np.arange(events))).all(), "the flags")


def _is_whole(part: object) -> bool:
    return all(map(_is_whole, part)) if isinstance(part, tuple) else part is None or isinstance(part, int | str)


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(f"{what} do not fit the rest")
