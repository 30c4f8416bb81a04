"""segsum's picture: x, the running sums with their minus-infinity half, and the triangle that Exp makes of them."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from vizkit.ops.drawing import HEIGHT, WIDTH, Box, Grid, Moment, Sheet, Tone
from vizkit.ops.watching import Seen, watch
from vizkit.trace import Recording

WHOLE, CORNER = 20, 12  # a matrix of more rows than WHOLE shows its corner
TOP = 30
LEGEND: dict[Tone, str] = {
    "input": "loaded from x",
    "soft": "summed by",
    "unused": "−∞, then 0",
    "core": "stored by",
    "ink": "this tile (thin: others)",
    "S": "x[i], being added",
}


def picture(recording: Recording, blocks: Sequence[int]) -> Iterator[Iterator[Sheet]]:
    return (_sheets(recording, block) for block in blocks)


def _sheets(recording: Recording, block: int) -> Iterator[Sheet]:
    size = recording.tensors["x"].spec.shape[-1]
    for batch, events in itertools.groupby(watch(recording, block), lambda seen: seen.labels.get("batch")):
        if batch is not None:
            yield _sheet(events, batch, size)
            if size > WHOLE:
                return


def _sheet(events: Iterator[Seen], batch: int, size: int) -> Sheet:
    side = size if size <= WHOLE else CORNER
    sheet = Sheet(f"Batch {batch}: row i is the row above plus x[i], and Exp turns the −∞ half into zeros", LEGEND)
    x, sums, y = _frame(sheet, side)
    laid: list[tuple[Moment, dict[int, float]]] = []  # what was put in the row that Exp reads
    tiles: dict[int, tuple[Moment, list[Box]]] = {}
    picked, stored, together, end = None, 0, 1, Moment(0)
    for seen in events:
        sheet.start, end = sheet.start or seen.at, Moment(seen.at.event + 1)
        tiles.setdefault(seen.tile, (seen.at, []))
        if seen.loads("x"):
            for row in (seen.elements(1) - batch * size).tolist()[:side]:
                if 0 <= row < side:
                    sheet.cell(x.cell(row, 0), seen.value(1, batch * size + row), "input", seen.at)
        elif seen.hit_rows:
            picked = picked or next(seen.hits())[0]
        elif seen.form.name in ("Duplicate", "Adds") and seen.buffer(0).name in ("outQueue", "castQueue"):
            laid.append((seen.at, {at: seen.value(0, at) for at in seen.elements(0)[:side].tolist() if at < side}))
        elif seen.form.kind == "copy_out":
            flats = seen.elements(0)
            together = max(together, np.unique(flats // size**2).size)
            for flat, lane in zip(flats[:side].tolist(), seen.elements(1).tolist(), strict=False):
                row, column = divmod(flat - batch * size**2, size)
                if not (0 <= row < side and column < side):
                    continue
                tone: Tone = "core"
                for at, values in laid:
                    if lane in values:
                        masked = values[lane] == -math.inf
                        tone = "unused" if masked else "core"
                        sheet.cell(sums.cell(row, column), values[lane], "unused" if masked else "soft", at)
                sheet.cell(y.cell(row, column), seen.value(0, flat), tone, seen.at, f"y[{flat}]")
                if picked:
                    sheet.outline(x.cell(row, 0), "S", picked, end)
                tiles[seen.tile][1].append(y.cell(row, column))
                picked, stored = None, stored + 1
            laid, picked = [], None
            if size > side and stored >= side**2:
                break
    for (start, cells), following in itertools.pairwise([*tiles.values(), (end, [])]):
        if cells:
            sheet.outline(cells[0].to(cells[-1]), "blank")
            sheet.outline(cells[0].to(cells[-1]), "ink", start, following[0])
    shown = [f"the top left {side} × {side} of {size:,} × {size:,}"] * (side < size)
    sheet.excerpt = ", ".join(shown + [f"the first of {together} batches side by side in UB"] * (together > 1))
    return sheet


def _frame(sheet: Sheet, side: int) -> tuple[Grid, Grid, Grid]:
    height = HEIGHT - TOP - 2
    x = sheet.grid(Box(24, TOP, 54, height), side, 1)
    sums = sheet.grid(Box(116, TOP, 420, height), side, side)
    y = sheet.grid(Box(WIDTH - 422, TOP, 420, height), side, side)
    for grid, title in (
        (x, "x[i]"),
        (sums, "in UB, one row at a time: x[j+1] + … + x[i], laid over −∞"),
        (y, "in GM: y[i, j]"),
    ):
        sheet.note(Box(grid.box.x, 0, grid.box.width, 14), title)
    for index in range(0, side, 1 if side <= 14 else 2):
        sheet.note(x.cell(index, 0)._replace(x=0, width=20), index, "right")
        sheet.tick(sums.cell(0, index), index)
        sheet.tick(y.cell(0, index), index)
    middle = TOP + height / 2
    for left, right, text in ((78, 116, "Add"), (536, y.box.x, "Exp")):
        sheet.arrow((left + 5, middle), (right - 4, middle), "blank", None)
        sheet.note(Box(left, middle - 20, right - left, 14), text)
    return x, sums, y
