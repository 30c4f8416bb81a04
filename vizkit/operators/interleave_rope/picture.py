"""interleave_rope's picture: one row is combed into halves, multiplied under a half-row mask, and so rotated."""

import itertools
import math
from collections.abc import Iterator, Sequence

from vizkit.launching.ports.block_replay import Seen, watch
from vizkit.launching.ports.drawing import WIDTH, Box, Grid, Moment, Sheet, Tone
from vizkit.operators.interleave_rope.tiling import HALF, ROW
from vizkit.trace import Recording

PAIRS = 4
LEFT, SPAN, GAP, CELL = 68, 316, 10, 22
ASIDE = Box(LEFT + SPAN + 8, 0, WIDTH - LEFT - SPAN - 9, 160)  # for the dials, with the mask below
# Each line's y, label, and what its two halves hold.
LINES = (
    (80, "GatherMask", ("real = even values", "imag = odd values")),
    (119, "Mul by cos", ("real × cos", "imag × cos")),
    (158, "Mul by sin", ("−imag × sin", "real × sin")),
    (197, "Add: y", ("y[0], y[1], …", f"y[{HALF}], y[{HALF + 1}], …")),
)
HALVES, COS, SIN, RESULT = range(4)
LEGEND: dict[Tone, str] = {
    "soft": "even, on",
    "input": "odd",
    "core": "y, stored by",
    "V": "combs and mask",
    "ink": "before it turns",
}

Pairs = tuple[Moment, list[int | float]]


def picture(recording: Recording, blocks: Sequence[int]) -> Iterator[Iterator[Sheet]]:
    for block in blocks:
        tiles = itertools.groupby(watch(recording, block), lambda seen: seen.tile)
        yield (_sheet(events) for tile, events in tiles if tile >= 0)


def _sheet(events: Iterator[Seen]) -> Sheet:
    sheet = Sheet("Each pair of neighbours in a row of x turns by its own angle", LEGEND)
    x, lines = _frame(sheet)
    before: Pairs | None = None
    after: Pairs | None = None
    line, half = HALVES, 0
    for seen in events:
        sheet.start, name = sheet.start or seen.at, seen.form.name
        if seen.loads("x") and (flats := seen.elements(1)).size >= ROW:
            before = seen.at, seen.values(1, 2 * PAIRS)
            for lane, value in enumerate(before[1]):
                sheet.cell(x.cell(0, lane), value, "blank")
                sheet.cell(x.cell(0, lane), value, "input" if lane % 2 else "soft", seen.at, ("x", flats[lane]))
            sheet.excerpt = f"{PAIRS} of the {HALF} pairs of row {flats[0] // ROW:,}"
        elif name == "Muls":
            line, half = SIN, 0
        elif name in ("GatherMask", "Mul") and half < 2:
            grid, even = lines[line][half], half == (line == SIN)
            for lane, value in enumerate(seen.values(0, PAIRS)):
                sheet.cell(grid.cell(0, lane), value, "soft" if even else "input", seen.at)
            sheet.outline(grid.box, "V", seen.at, Moment(seen.at.event + 1))
            if name == "GatherMask":
                _, kept = seen.form.feeds()[0].pairs()
                for lane, source in enumerate(kept[:PAIRS].tolist()):
                    sheet.arrow(x.cell(0, source).bottom, (grid.cell(0, lane).top[0], grid.box.y - 13), "V", seen.at)
                    if link := sheet.links.get(x.cell(0, source)):
                        sheet.link(grid.cell(0, lane), *link.element)
            elif (line, half) == (COS, 0):
                _mask(sheet, seen)
            line, half = (COS, 0) if (line, half) == (HALVES, 1) else (line, half + 1)
        elif seen.form.kind == "copy_out" and (flats := seen.elements(0)).size >= ROW:
            after = seen.at, []
            for lane, side in itertools.product(range(PAIRS), range(2)):
                flat = flats[side * HALF + lane]
                after[1].append(seen.value(0, flat))
                sheet.cell(lines[RESULT][side].cell(0, lane), after[1][-1], "core", seen.at, ("y", flat))
                for product in (COS, SIN):
                    sheet.link(lines[product][side].cell(0, lane), "y", flat)
    _dials(sheet, before, after)
    return sheet


def _frame(sheet: Sheet) -> tuple[Grid, list[list[Grid]]]:
    x = sheet.grid(Box(LEFT, 14, SPAN, CELL), 1, 2 * PAIRS, "x")
    for lane in range(2 * PAIRS):
        sheet.tick(x.cell(0, lane), lane)
    width, lines = (SPAN - GAP) / 2, []
    for y, label, titles in LINES:
        left = sheet.grid(Box(LEFT, y, width, CELL), 1, PAIRS, label)
        lines.append([left, sheet.grid(left.box._replace(x=LEFT + width + GAP), 1, PAIRS)])
        for grid, title in zip(lines[-1], titles, strict=True):
            sheet.tick(grid.box, title)
    return x, lines


def _mask(sheet: Sheet, seen: Seen) -> None:
    written = seen.elements(0)
    lanes = [lane for lane in (written[:ROW] - written[:1]).tolist() if 0 <= lane < ROW]
    strip = Grid(ASIDE._replace(y=203, height=16), 1, ROW)
    sheet.note(ASIDE._replace(y=174, height=14), "Mul's mask", at=seen.at)
    sheet.note(ASIDE._replace(y=189, height=12), f"{len(lanes)} of {ROW} lanes", at=seen.at)
    for enabled, run in itertools.groupby(range(ROW), lambda lane: lane in lanes):
        cells = [strip.cell(0, lane) for lane in run]
        sheet.cell(cells[0].to(cells[-1]), "on" if enabled else "off", "V" if enabled else "blank", seen.at)


def _dials(sheet: Sheet, before: Pairs | None, after: Pairs | None) -> None:
    faces = Grid(ASIDE._replace(y=8), 2, PAIRS // 2)
    for pair in range(PAIRS):
        box = faces.cell(*divmod(pair, faces.columns))._replace(height=56)
        sheet.dial(box, (0.0, 0.0), "blank", None)
        sheet.tick(box, f"x[{2 * pair}:{2 * pair + 2}]", below=True)
        states: list[tuple[Pairs | None, Tone]] = [(before, "ink"), (after, "core")]
        needles = [(state[0], state[1][2 * pair : 2 * pair + 2], tone) for state, tone in states if state]
        needles = [needle for needle in needles if math.isfinite(math.hypot(*needle[1]))]
        radius = max((math.hypot(*point) for _, point, _ in needles), default=0) or 1
        for at, (real, imag), tone in needles:
            sheet.dial(box, (real / radius, imag / radius), tone, at)
