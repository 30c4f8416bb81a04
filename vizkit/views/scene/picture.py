"""The operator's own picture, with its moments turned into steps."""

import bisect
import itertools
import math
from typing import Any

import numpy as np

from vizkit import catalog
from vizkit.launching.ports.drawing import HEIGHT, WIDTH, Box, Moment, Part, Sheet
from vizkit.trace import Recording
from vizkit.views.scene.choice import Choice
from vizkit.views.scene.packing import Section
from vizkit.views.scene.steps import Steps

MOST_BLOCKS, MOST_SHEETS, MOST_PARTS = 8, 24, 8000


def sheets(recording: Recording, blocks: list[int]) -> list[Sheet]:
    """As many as there is room for, shared between the blocks."""
    operator = catalog.port_of(recording)
    if operator is None or not blocks:
        return []
    blocks, taken, parts = blocks[:MOST_BLOCKS], [], 0
    for series in operator.picture(recording, blocks):
        for sheet in itertools.islice(series, MOST_SHEETS // len(blocks)):
            taken.append(sheet)
            if (parts := parts + len(sheet.parts)) > MOST_PARTS:
                return taken
    return taken


def _content(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_content(each) for each in value]
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else str(value).replace("inf", "∞").replace("nan", "NaN")
    return str(value) if isinstance(value, int) else value  # as text, since JavaScript would round an int64


def _rounded(box: Box) -> list[float]:
    return [round(length, 1) for length in box]


def section(choice: Choice, steps: Steps) -> Section:
    run, recording = choice.run, choice.run.recording
    moments = [row[:2] for row in steps.rows]
    events = steps.column("event")
    blocks, tiles = recording.columns.block[events], recording.columns.tile[events]

    def step(moment: Moment | None, otherwise: int) -> int:
        """A moment that the scene does not carry gives the next one that it does."""
        return otherwise if moment is None else bisect.bisect_left(moments, moment)

    def carried(moment: Moment | None) -> bool:
        if moment is None or moment.event >= len(recording):
            return moment is None
        return choice.holds(run.hit_positions[moment.hit] if moment.hit >= 0 else run.first_position[moment.event])

    def packed(part: Part) -> list[Any]:
        box = _rounded(part.box)
        return [part.kind, box, part.tone, _content(part.content), step(part.at, -1), step(part.until, len(moments))]

    def next_tile(last: int) -> int:
        """The first step after this one in a later tile of its block."""
        later = (blocks[last:] == blocks[last]) & (tiles[last:] > tiles[last])
        return last + int(later.argmax()) if later.any() else len(moments)

    def described(sheet: Sheet) -> dict[str, Any]:
        parts = [packed(part) for part in sheet.parts if carried(part.at)]
        return {
            "title": sheet.title,
            "excerpt": sheet.excerpt,
            "legend": sheet.legend,
            "start": step(sheet.start, -1),
            "passed": len(moments) if sheet.start is None else next_tile(max((part[4] for part in parts), default=0)),
            "parts": parts,
            "links": [
                [_rounded(box), recording.tensor_row(name), flat, length]
                for box, (name, flat), length in sheet.links.values()
                if 0 <= flat < math.prod(recording.tensors[name].spec.stored_shape)
            ],
        }

    # An operator draws a block from its start.
    begun = set(run.block[run.position_at[np.intersect1d(choice.windows[:, 0], run.first_place)]].tolist())
    drawn = [
        sheet
        for sheet in sheets(recording, [block for block in choice.blocks if block in begun or choice.everything])
        if carried(sheet.start)
    ]
    return {"width": WIDTH, "height": HEIGHT, "sheets": [described(sheet) for sheet in drawn]}
