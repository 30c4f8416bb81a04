"""The plan of an operator that cannot tell its blocks' shares, read off a trace of it."""

import numpy as np

from vizkit.analysis.checks import check
from vizkit.analysis.memory.accesses import Accesses
from vizkit.launching.operator import Operator
from vizkit.launching.plans import Plan
from vizkit.launching.shares import Reservation, Share
from vizkit.trace import Recording, Tiling

_TRACED = "Read from a trace: a block's share is what it stored, and a tile's length is what that tile stored."
_KINDS = {"queue": "queue", "buf": "TBuf", "placed": "tile"}


def plan_of(recording: Recording, operator: Operator, tilers_reason: str) -> Plan:
    """A block's share is what it stores to the largest output, inside that tensor or not."""
    tiling = recording.tiling or Tiling(0, recording.block_dim, {})
    output = max(recording.outputs, key=lambda tensor: tensor.spec.nbytes, default=None)
    row = -1 if output is None else recording.tensor_row(output.name)
    item_bytes = 1 if output is None else output.spec.dtype.itemsize

    accesses = Accesses(recording)
    spans = accesses.spans(np.flatnonzero((accesses.buffer == row) & accesses.writes), clipped=False)
    low, high = spans.low // item_bytes, -(-spans.high // item_bytes)
    blocks, tiles = accesses.block[spans.access], recording.columns.tile[accesses.event[spans.access]]
    buffers = _reservations(recording)
    shares = []
    for block in range(recording.block_dim):
        own = blocks == block
        shares.append(_share(block, low[own], high[own], tiles[own], tuple(buffers[block])))
    findings = check(recording, operator.extras.checks)
    found = (f"{finding.code}: {finding.message.splitlines()[0]}" for finding in findings)
    return Plan(
        tiling.key,
        tiling.block_dim,
        tiling.fields,
        operator=recording.title,
        chip=recording.chip,
        reason=f"{tilers_reason} {_TRACED}".lstrip(),
        tensor="no output" if output is None else output.name,
        axes={"element": 0 if output is None else output.spec.nbytes // item_bytes},
        shares=tuple(shares),
        notes=(*recording.notes, *found),
    )


def _share(block: int, low: np.ndarray, high: np.ndarray, tiles: np.ndarray, buffers: tuple[Reservation, ...]) -> Share:
    if not low.size:
        return Share(block, {"element": range(0)}, 0, 0, 0, buffers)
    lengths = np.bincount(np.unique(tiles, return_inverse=True)[1], high - low)
    order = np.argsort(low)
    low, reach = low[order], np.maximum.accumulate(high[order])
    starts = np.append(True, low[1:] > reach[:-1])
    pieces = tuple(map(range, low[starts].tolist(), reach[np.roll(starts, -1)].tolist()))
    box = {"element": range(pieces[0].start, pieces[-1].stop)}
    scattered = pieces if len(pieces) > 1 else ()
    tails = int((lengths < lengths.max()).sum())
    return Share(block, box, lengths.size, int(lengths.max()), int(lengths[-1]), buffers, scattered, tails)


def _reservations(recording: Recording) -> list[list[Reservation]]:
    by_block: list[list[Reservation]] = [[] for _ in range(recording.block_dim)]
    for buffer in sorted(recording.buffers[len(recording.tensors) :], key=lambda buffer: buffer.address):
        if buffer.slot == 0 and buffer.kind != "free":
            holds = f"a {buffer.position} {_KINDS[buffer.kind]}"
            by_block[buffer.block].append(Reservation(buffer.name, buffer.nbytes, holds, buffer.slots, buffer.address))
    return by_block
