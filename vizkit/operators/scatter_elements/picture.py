"""scatter_elements' picture: an arrow from each update to the slot that it lands in, and each slot's hits."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from vizkit.launching.ports.block_replay import Seen, watch
from vizkit.launching.ports.drawing import WIDTH, Box, Moment, Sheet, Tone
from vizkit.trace import Recording
from vizkit.trace.tables import Tensor

MOST_UPDATES, MOST_SLOTS, LEFT = 12, 14, 60
LEGEND: dict[Tone, str] = {
    "input": "loaded",
    "S": "scalar write",
    "soft": "changed by",
    "core": "stored by",
    "marked": "collision",
    "unused": "another tile's",
    "fault": "outside the tile",
}


@dataclass
class Update:
    flat: int  # in indices
    loaded: Moment
    read: Moment
    source: int | None = None  # in updates
    value: int | float | None = None
    slot: int | None = None
    landed: Moment | None = None


@dataclass
class Tile:
    """What one tile did. Slots count from the tile's start."""

    start: Moment | None = None
    loaded: Moment | None = None
    stored: Moment | None = None
    flats: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # each slot's place in var
    updates: list[Update] = field(default_factory=list)
    writes: list[tuple[int, int | float, Moment]] = field(default_factory=list)
    results: dict[int, int | float] = field(default_factory=dict)

    def excerpt(self) -> tuple[list[Update], list[int]]:
        """The updates and slots that there is room for: first those that meet."""
        updates = sorted(self.updates, key=lambda update: update.slot is None)[:MOST_UPDATES]
        named = [update.slot for update in updates if update.slot is not None]
        others = range(min(self.flats.size, MOST_SLOTS))
        room = MOST_SLOTS + sum(not 0 <= slot < self.flats.size for slot in set(named))
        return sorted(updates, key=lambda update: update.read), sorted([*dict.fromkeys([*named, *others])][:room])


def picture(recording: Recording, blocks: Sequence[int]) -> Iterator[Iterator[Sheet]]:
    for block in blocks:
        tiles = itertools.groupby(watch(recording, block), lambda seen: seen.tile)
        yield (_sheet(recording, _follow(recording, events)) for tile, events in tiles if tile >= 0)


def _follow(recording: Recording, events: Iterator[Seen]) -> Tile:
    tile, first, loaded = Tile(), 0, Moment(0)
    sources: dict[int, int] = {}  # for each element of the updates in UB, its place in GM
    for seen in events:
        tile.start = tile.start or seen.at
        if seen.loads("var"):
            tile.loaded, tile.flats = seen.at, seen.elements(1)
        elif seen.loads("indices"):
            first = seen.places[1][1] // recording.tensors["indices"].spec.dtype.itemsize
        elif seen.loads("updates"):
            loaded, sources = seen.at, dict(zip(seen.elements(0).tolist(), seen.elements(1).tolist(), strict=False))
        elif seen.form.kind == "copy_out":
            tile.stored = seen.at
            tile.results = {slot: seen.value(1, slot) for slot in tile.excerpt()[1]}
        update = None
        for at, hit, element in seen.hits():
            if hit.buffer == "calcIndices32Buf":
                tile.updates.append(update := Update(first + element, loaded, at))
            elif update and hit.buffer in ("inQueueUpdates", "calcUpdatesBuf"):
                update.value, update.source = hit.value, sources.get(element)
            elif hit.name == "SetValue" and hit.buffer in ("inQueueSelf", "calcSelfBuf"):
                tile.writes.append((element, hit.value, at))
                if update:
                    update.slot, update.landed, update = element, at, None
    return tile


def _initial(tensor: Tensor, flat: int) -> int | float | str:
    return tensor.initial(flat) if 0 <= flat < tensor.spec.size else "?"


def _place(tensor: Tensor, flat: int) -> str:
    row, column = divmod(flat, tensor.spec.shape[-1])
    return f"[{row},{column}]" if len(tensor.spec.shape) > 1 else f"[{flat}]"


def _sheet(recording: Recording, tile: Tile) -> Sheet:
    var, indices, reduction = recording.tensors["var"], recording.tensors["indices"], recording.arguments["reduction"]
    effect = "the last one wins" if reduction == "none" else f"reduction: {reduction}"
    column_name = "column (axes swapped)" if var.swapped else "column"
    sheet = Sheet(f"Each index names its update's {column_name}; {effect}", LEGEND, tile.start)
    updates, slots = tile.excerpt()
    if len(updates) < len(tile.updates) or len(slots) < tile.flats.size:
        sheet.excerpt = f"{len(updates)} of the tile's updates and {len(slots)} of its {tile.flats.size:,} slots"

    span = WIDTH - LEFT - 2
    named = sheet.grid(Box(LEFT, 14, span, 22), 1, len(updates), "indices")
    values = sheet.grid(Box(LEFT, 36, span, 24), 1, len(updates), "updates")
    held = sheet.grid(Box(LEFT, 132, span, 26), 1, len(slots), "var in UB")
    counts = sheet.grid(Box(LEFT, 158, span, 18), 1, len(slots), "hits")
    out = sheet.grid(Box(LEFT, 181, span, 25), 1, len(slots), "var in GM")
    column_of = {slot: column for column, slot in enumerate(slots)}
    for slot, column in column_of.items():
        if not 0 <= slot < tile.flats.size:
            sheet.tick(out.cell(0, column), "outside", below=True)
            continue
        flat = int(tile.flats[slot])
        sheet.tick(out.cell(0, column), _place(var, flat), below=True)
        sheet.link(held.cell(0, column), "var", flat)
        sheet.link(out.cell(0, column), "var", flat)
        sheet.cell(held.cell(0, column), _initial(var, flat), "input", tile.loaded)
        sheet.cell(out.cell(0, column), _initial(var, flat), "blank")
        if slot in tile.results:
            sheet.cell(out.cell(0, column), tile.results[slot], "core", tile.stored, ("var", flat))
    for slot, value, at in tile.writes:
        if slot in column_of:
            sheet.cell(held.cell(0, column_of[slot]), value, "soft" if 0 <= slot < tile.flats.size else "fault", at)
    hits: Counter[int] = Counter()
    for update in tile.updates:
        if update.slot is not None and update.slot in column_of:
            hits[update.slot] += 1
            tone: Tone = "marked" if hits[update.slot] > 1 else "blank"
            sheet.cell(counts.cell(0, column_of[update.slot]), hits[update.slot], tone, update.landed)

    for column, update in enumerate(updates):
        sheet.tick(named.cell(0, column), _place(indices, update.flat))
        sheet.input(named.cell(0, column), _initial(indices, update.flat), update.loaded)
        sheet.link(named.cell(0, column), "indices", update.flat)
        box = values.cell(0, column)
        if update.source is not None:
            sheet.link(box, "updates", update.source)
        if update.slot is None:
            sheet.cell(box, "skip", "unused", update.read)
        else:
            sheet.input(box, update.value, update.loaded)
            sheet.arrow(box.bottom, held.cell(0, column_of[update.slot]).top, "S", update.landed)
    return sheet
