"""The player's timeline: a step for each event, and for each hit of a run of scalar accesses."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vizkit.isa.control import access_name
from vizkit.trace import Recording
from vizkit.trace.columns import HIT_DTYPES
from vizkit.views.scene import faults
from vizkit.views.scene.choice import Choice
from vizkit.views.scene.faults import Fault
from vizkit.views.scene.instructions import FARTHEST, Instructions, drawn_operands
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
    overruns: list[tuple[int, int, str]] = field(default_factory=list)  # step, buffer row and extent

    def add(self, event: int, hit: int, form: int, source: int, scalar: int, problems: list[Fault]) -> None:
        self.faults += [(len(self.rows), each.sentence) for each in problems]
        self.overruns += [(len(self.rows), each.buffer, each.extent) for each in problems if each.buffer is not None]
        self.rows.append(Step(event, hit, form, source, scalar, len(self.accesses)))

    def column(self, name: str) -> np.ndarray:
        return np.array([getattr(row, name) for row in self.rows], np.int64)


def list_steps(choice: Choice, instructions: Instructions) -> Steps:
    run, recording = choice.run, choice.run.recording
    steps, columns, resumes = Steps(), recording.columns, set(choice.resumes.tolist())
    last_calls: dict[int, dict[int, str]] = defaultdict(dict)  # by block, of the queue calls on each slot
    resumed = set()
    table = (choice.positions, *(column[choice.positions] for column in (run.event, run.hit, run.block)))
    for position, event, row, block in zip(*(column.tolist() for column in table), strict=True):
        if position in resumes:
            last_calls[block].clear()
            resumed.add(block)
        if row >= 0:
            hits = recording.hits
            buffer, address, writes = hits.buffer.item(row), hits.address.item(row), hits.writes.item(row)
            dtype, source, bits = HIT_DTYPES[hits.dtype.item(row)], hits.source.item(row), hits.bits.item(row)
            problems = faults.of_hit(recording, buffer, address, address + dtype.itemsize, writes)
            drawn = instructions.of_hit(
                access_name(recording.form(event), writes), dtype.name, writes, hits.mark.item(row)
            )
            steps.add(event, row, drawn, source, bits, problems)
            steps.accesses.append((buffer, address))
            continue
        form, places, previous = recording.form(event), recording.places(event), None
        if form.kind == "queue" and places:  # after steps that are left out, the slot's past is not known
            previous = last_calls[block].get(places[0][0], form.name if block in resumed else None)
            last_calls[block][places[0][0]] = form.name
        drawn = instructions.of_form(recording.exact.rows.item(event), recording.core_kind(block), previous)
        scalar = columns.scalar.item(event)
        steps.add(event, -1, drawn, columns.source.item(event), scalar, faults.of_event(recording, event))
        steps.accesses += [places[at] for at in drawn_operands(form)]
    for block in recording.stopped:
        first, end = run.first_place[block : block + 2]
        if first < end and choice.holds(last := run.position_at.item(end - 1)):
            steps.faults.append((choice.step(last), "The block was stopped here: it would never have finished."))
    return steps


def _tile_name(recording: Recording, tile: int, labels: int) -> str:
    names = ", ".join(f"{name} {value}" for name, value in recording.labels[labels].items())
    return "" if tile < 0 else f"tile {tile} ({names})" if names else f"tile {tile}"


def section(choice: Choice, steps: Steps) -> Section:
    recording, events, first_position = choice.run.recording, steps.column("event"), choice.run.first_position
    pairs = recording.columns.tile[events].astype(np.int64) << 32 | recording.columns.labels[events]
    tiles, tile_of_step = np.unique(pairs, return_inverse=True)
    buffers, addresses = np.array(steps.accesses, np.int64).reshape(-1, 2).T
    memories = choice.run.memories.of_buffer
    return {
        "event": events,
        "hit": choice.positions - first_position[events],
        "hits": first_position[events + 1] - first_position[events],
        "block": recording.columns.block[events],
        "tile": tile_of_step,
        "group": recording.columns.group[events],
        "groups": recording.groups,
        "form": steps.column("form"),
        "site": np.unique(steps.column("source"), return_inverse=True)[1],
        "scalars": steps.column("scalar").astype("<i8").tobytes(),
        "firstAccess": steps.column("first_access"),
        "buffer": buffers,
        "memory": memories[buffers],
        "address": addresses.clip(-FARTHEST, FARTHEST),
        "tiles": [_tile_name(recording, *divmod(pair, 1 << 32)) for pair in tiles.tolist()],
        "faults": steps.faults,
        "overruns": [(step, memories.item(row), words) for step, row, words in steps.overruns],
    }
