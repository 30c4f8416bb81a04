"""An operator's own picture as a still SVG in the page's colours. player/draw/parts.js draws the live one."""

import math
import re
from html import escape
from typing import Any

from vizkit.launching.ports.drawing import HEIGHT, WIDTH, Box, Moment, Part, Sheet
from vizkit.trace import Recording
from vizkit.views.palette import core_color, pipe_colors

_MARGIN, _SMALLEST_TYPE = 14, 8
_MONO_WIDTH, _SANS_WIDTH = 0.61, 0.52  # of a letter, as a fraction of the font's size
# The page defines these variables. The number is the strength of a filled area.
_TONES = {
    "blank": ("var(--muted)", 0.07),
    "unused": ("var(--muted)", 0.16),
    "input": ("var(--input)", 0.28),
    "marked": ("var(--padding)", 0.5),
    "fault": ("var(--danger)", 0.45),
    "ink": ("var(--ink)", 1.0),
}
STYLE = """
.sheet text { fill: var(--ink); text-anchor: middle; dominant-baseline: central; }
.sheet .value { font-family: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; }
.sheet .small { fill: var(--muted); }
.sheet .right { text-anchor: end; }
"""


def sheet_svg(recording: Recording, sheet: Sheet) -> str:
    """The sheet as it stands when its last part has appeared."""
    last = max((part.at for part in sheet.parts if part.at is not None), default=Moment(0))
    visible = [part for part in sheet.parts if part.until is None or part.until > last]
    # A cell that changes is several parts in one place, of which only the last can be seen.
    cells = {part.box: part for part in visible if part.kind == "cell"}
    shapes = []
    for part in [*cells.values(), *(part for part in visible if part.kind != "cell")]:
        shapes.append(_PAINTERS[part.kind](part.box, part.content, *_paint(recording, part)))
    view = f"{-_MARGIN} {-_MARGIN} {WIDTH + 2 * _MARGIN} {HEIGHT + 2 * _MARGIN}"
    return f'<svg class="sheet" role="img" aria-label="{escape(sheet.title)}" viewBox="{view}">{"".join(shapes)}</svg>'


def _paint(recording: Recording, part: Part) -> tuple[str, float]:
    if part.tone in ("core", "soft"):
        block = 0 if part.at is None else int(recording.columns.block[part.at.event])
        return core_color(block), 0.68 if part.tone == "core" else 0.3
    return _TONES.get(part.tone) or (pipe_colors(recording)[part.tone], 0.6)


def _fitted(content: Any, letters: float) -> str:
    """A number to as many digits as fit."""
    texts = [str(content)]
    if isinstance(content, float):
        rounded = [f"{content:z.0f}"] if 1000 <= abs(content) < 1e6 else [f"{content:z.{digits}g}" for digits in (3, 2)]
        rounded.append(f"{content:z.2f}")
        rounded = [text.replace("inf", "∞").replace("nan", "NaN") for text in rounded]
        texts = [each for text in rounded for each in (text, re.sub(r"^(-?)0\.", r"\1.", text))]
    return next((text for text in texts if len(text) <= letters), "…")


def _rectangle(box: Box, paint: str) -> str:
    return f'<rect x="{box.x:.1f}" y="{box.y:.1f}" width="{box.width:.1f}" height="{box.height:.1f}" {paint}/>'


def _text(x: float, y: float, text: str, size: float, classes: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size:.1f}" class="{classes}">{escape(text)}</text>'


def _cell(box: Box, content: Any, color: str, strength: float) -> str:
    inner = Box(box.x + 0.5, box.y + 0.5, max(box.width - 1, 0.5), max(box.height - 1, 0.5))
    area = _rectangle(inner, f'fill="{color}" opacity="{strength}"')
    if content == "" or box.height < 8:
        return area
    # Smaller type is better than a lost digit, down to what can still be read.
    room = (box.width - (2 if box.width < 30 else 7)) / _MONO_WIDTH
    text = _fitted(content, room / _SMALLEST_TYPE)
    size = min(10 if box.width < 30 else 13, box.height - 2, room / len(text))
    return area + _text(box.x + box.width / 2, box.y + box.height / 2, text, size, "value")


def _outline(box: Box, content: Any, color: str, strength: float) -> str:
    return _rectangle(box, f'fill="none" stroke="{color}" stroke-width="{0.6 if strength < 0.1 else 2}"')


def _head(x: float, y: float, angle: float, color: str) -> str:
    place = f"translate({x:.1f} {y:.1f}) rotate({math.degrees(angle):.0f})"
    return f'<path d="M0 0L-7 -3V3Z" fill="{color}" transform="{place}"/>'


def _arrow(box: Box, content: Any, color: str, strength: float) -> str:
    x, y, width, height = box
    curve = f"M{x:.1f} {y:.1f}c0 {height / 2:.1f} {width:.1f} {height * 0.35:.1f} {width:.1f} {height:.1f}"
    line = f'<path d="{curve}" fill="none" stroke="{color}" stroke-width="1.2"/>'
    return line + _head(x + width, y + height, math.pi / 2 if height else 0, color)


def _dial(box: Box, needle: tuple[float, float], color: str, strength: float) -> str:
    x, y, radius = box.x + box.width / 2, box.y + box.height / 2, min(box.width, box.height) / 2 - 3
    if strength < 0.1:
        return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" fill="none" stroke="var(--line)"/>'
    right, down = needle[0] * radius, -needle[1] * radius
    line = f'<path d="M{x:.1f} {y:.1f}l{right * 0.85:.1f} {down * 0.85:.1f}" stroke="{color}" '
    line += f'stroke-width="{1.2 if strength == 1 else 2.6}"/>'
    return line + _head(x + right, y + down, math.atan2(down, right), color) if right or down else line


def _note(box: Box, content: tuple[str, str], color: str, strength: float) -> str:
    text, align = content
    size, classes = (10, f"small {align}") if box.height < 13.5 else (11.5, align)
    fitting = min(size, max(_SMALLEST_TYPE, box.width / (_SANS_WIDTH * max(len(text), 1))))
    return _text(
        box.x + (box.width if align == "right" else box.width / 2), box.y + box.height / 2, text, fitting, classes
    )


_PAINTERS = {"cell": _cell, "outline": _outline, "arrow": _arrow, "dial": _dial, "note": _note}
