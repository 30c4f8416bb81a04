"""The player's timeline: a step for each event, and for each hit of a run of scalar accesses."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vizkit.hardware.dtypes import DTYPES
from vizkit.trace import Recording
from vizkit.trace.columns import HIT_DTYPES
from vizkit.views.scene import faults
from vizkit.views.scene.budget import Choice
from vizkit.views.scene.instructions import FARTHEST, Instructions, drawn_operands
from vizkit.views.scene.memories import memory_id
from vizkit.views.scene.packing import Section


class Step(NamedTuple):
    event: int
    hit: int  # its row of the recording's hits, or -1
    form: int
    source: int
    scalar: int
    first_access: int


@dataclass
class Steps:
    rows: list[Step] = field(default_factory=list)
    accesses: list[tuple[int, int]] = field(default_factory=list)  # each drawn operand's buffer row and address
    faults: list[tuple[int, str]] = field(default_factory=list)

    def add(self, event: int, hit: int, form: int, source: int, scalar: int, problems: list[str]) -> None:
        self.faults += [(len(self.rows), sentence) for sentence in problems]
        self.rows.append(Step(event, hit, form, source, scalar, len(self.accesses)))

    def column(self, name: str) -> np.ndarray:
        return np.array([getattr(row, name) for row in self.rows], np.int64)


def list_steps(recording: Recording, choice: Choice, instructions: Instructions) -> Steps:
    steps, columns = Steps(), recording.columns
    last_call: dict[int, str] = {}  # of the queue calls on each slot
    for event in choice.events.tolist():
        form = recording.form(event)
        for row in recording.hit_rows(event)[: choice.hit_limit]:
            buffer, address, dtype, mark, bits, source = (column.item(row) for column in recording.hits[:6])
            end = address + DTYPES[HIT_DTYPES[dtype]].itemsize
            problems = faults.strays(recording.buffers[buffer], address, end, not mark)
            steps.add(event, row, instructions.of_hit(HIT_DTYPES[dtype], mark), source, bits, problems)
            steps.accesses.append((buffer, address))
        if form.kind != "scalar":
            scalar = columns.value.item(event) if form.scalar else 0
            places, previous = recording.places(event), None
            if form.kind == "queue" and places:
                previous, last_call[places[0][0]] = last_call.get(places[0][0]), form.name
            drawn = instructions.of_form(columns.form.item(event), previous)
            steps.add(event, -1, drawn, columns.source.item(event), scalar, faults.of_event(recording, event))
            steps.accesses += [places[at] for at in drawn_operands(form)]
    blocks = columns.block[steps.column("event")]
    for block in recording.stopped:
        if not choice.cut and (own := np.flatnonzero(blocks == block)).size:
            steps.faults.append((int(own[-1]), "The block was stopped here: it would never have finished."))
    return steps


def _tile_name(recording: Recording, tile: int, labels: int) -> str:
    names = ", ".join(f"{name} {value}" for name, value in recording.labels[labels].items())
    return "" if tile < 0 else f"tile {tile} ({names})" if names else f"tile {tile}"


def section(recording: Recording, steps: Steps) -> Section:
    events = steps.column("event")
    pairs = np.column_stack([recording.columns.tile[events], recording.columns.labels[events]])
    tiles, tile_of_step = np.unique(pairs, axis=0, return_inverse=True)
    buffers, addresses = np.array(steps.accesses, np.int64).reshape(-1, 2).T
    memories = np.array([memory_id(recording, row) for row in range(len(recording.buffers))], np.int64)
    return {
        "event": events,
        "block": recording.columns.block[events],
        "tile": tile_of_step.ravel(),
        "group": recording.columns.group[events],
        "groups": recording.groups,
        "form": steps.column("form"),
        "site": steps.column("source"),
        "scalars": steps.column("scalar").astype("<i8").tobytes(),
        "firstAccess": steps.column("first_access"),
        "buffer": buffers,
        "memory": memories[buffers],
        "address": addresses.clip(-FARTHEST, FARTHEST),
        "tiles": [_tile_name(recording, *pair) for pair in tiles.tolist()],
        "faults": steps.faults,
    }
