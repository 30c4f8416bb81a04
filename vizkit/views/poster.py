"""A still picture of a finished run: who read and wrote each part of GM, and one core's UB."""

import io
import math

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from vizkit.isa import Mark
from vizkit.trace import Recording, Tensor
from vizkit.views.palette import CORES, core_color
from vizkit.views.scene import Scene
from vizkit.views.scene.patches import READ
from vizkit.views.scene.summary import facts, unit

WIDTH, HEIGHT, MARGIN = 900, 430, 24
_INK, _MUTED, _LINE, _GROUND, _INPUT, _UNDEFINED = "#172033", "#5d687c", "#cbd2de", "#f2f4f8", "#dde2ea", "#5b2a75"
_MOST_TENSORS = 6


def _tint(color: str, strength: float) -> tuple[int, ...]:
    return tuple(round(255 + (channel - 255) * strength) for channel in ImageColor.getrgb(color))


def _text(pen: ImageDraw.ImageDraw, x: float, y: float, text: str, size: int, color: str, room: float) -> float:
    """Returns where the text ends. Text that has no room is shortened."""
    font, whole = ImageFont.load_default(size), " ".join(text.split())[:200]
    for shown in (whole, *(f"{whole[:keep]}..." for keep in range(len(whole) - 2, 1, -1))):
        if (length := pen.textlength(shown, font)) <= room:
            pen.text((x, y), shown, color, font)
            return x + length
    return x


def _matrix(tensor: Tensor) -> tuple[int, int]:
    """Its last axis across and the others down. One long axis is wrapped."""
    long = [length for length in tensor.spec.stored_shape if length > 1]
    size = math.prod(tensor.spec.stored_shape)
    columns = long[-1] if len(long) > 1 else 1 << math.ceil(math.log2(max(size, 1)) / 2)
    return max(1, -(-size // columns)), columns


def _paint_tensor(image: Image.Image, scene: Scene, row: int, tensor: Tensor, box: tuple[int, int, int, int]) -> None:
    x, y, width, height = box
    rows, columns = _matrix(tensor)
    down, across = min(rows, height), min(columns, width)
    elements = (np.arange(down) * rows // down)[:, None] * columns + np.arange(across) * columns // across
    addresses = elements.ravel() * tensor.spec.dtype.itemsize
    pixels = np.full((addresses.size, 3), 255, np.uint8)
    pixels[addresses < tensor.spec.nbytes] = _tint(_INPUT, 0 if tensor.contents is None else 1)
    patches, blocks = scene.sections["patches"], scene.sections["steps"]["block"]
    own = slice(*patches["first"][row : row + 2])
    steps, starts, lengths, marks = (patches[name][own] for name in ("step", "start", "length", "mark"))
    lows, highs = np.searchsorted(addresses, starts), np.searchsorted(addresses, starts + lengths)
    read, written = ([_tint(color, strength) for color in CORES] for strength in (0.3, 0.9))
    for at in np.argsort(marks != READ, kind="stable"):  # writes cover reads
        if steps[at] >= 0 and lows[at] < highs[at]:
            color = (read if marks[at] == READ else written)[blocks[steps[at]] % len(CORES)]
            pixels[lows[at] : highs[at]] = color if marks[at] in (READ, Mark.DEFINED) else _tint(_UNDEFINED, 1)
    height = min(height, rows * 30)
    cells = Image.fromarray(pixels.reshape(down, across, 3))
    image.paste(cells.resize((width, height), Image.Resampling.NEAREST), (x, y))
    pen = ImageDraw.Draw(image)
    if min(width / columns, height / rows) >= 4:
        for column in range(1, columns):
            pen.line([(left := x + column * width // columns, y), (left, y + height)], _GROUND)
        for line in range(1, rows):
            pen.line([(x, top := y + line * height // rows), (x + width, top)], _GROUND)
    pen.rectangle((x, y, x + width, y + height), outline=_LINE)


def _paint_ub(pen: ImageDraw.ImageDraw, recording: Recording, scene: Scene, block: int, y: int) -> None:
    reserved, room = recording.ub_reserved[block], WIDTH - 2 * MARGIN
    heading = f"UB of {unit(recording)} {block}: {reserved:,} of {recording.chip.ub_bytes:,} B reserved"
    _text(pen, MARGIN, y, heading, 14, _INK, room)
    for slot in scene.sections["memories"]["blocks"][block]["slots"]:
        left, width = MARGIN + slot["address"] * room / max(reserved, 1), slot["bytes"] * room / max(reserved, 1)
        pen.rectangle((left, y + 22, left + max(width, 0), y + 50), _tint(core_color(block), 0.3), "white", 2)
        _text(pen, left + 6, y + 28, slot["name"], 13, _INK, width - 10)


def draw_poster(recording: Recording, scene: Scene) -> bytes:
    image = Image.new("RGB", (WIDTH, HEIGHT), _GROUND)
    pen, room = ImageDraw.Draw(image), WIDTH - 2 * MARGIN
    end = _text(pen, MARGIN, 14, recording.title, 24, _INK, room / 2)
    _text(pen, end + 16, 23, ", ".join(facts(recording)), 14, _MUTED, WIDTH - MARGIN - end - 16)
    tensors = list(recording.tensors.values())[:_MOST_TENSORS]
    weights = [(tensor.spec.size + 1) ** 0.2 for tensor in tensors]
    x = MARGIN
    for row, (tensor, weight) in enumerate(zip(tensors, weights, strict=True)):
        width = int((room - 18 * (len(tensors) - 1)) * weight / sum(weights))
        end = _text(pen, x, 56, tensor.name, 15, _INK, width)
        _text(pen, end + 8, 58, str(tensor.spec), 13, _MUTED, x + width - end - 8)
        _paint_tensor(image, scene, row, tensor, (x, 80, max(width, 1), 240))
        x += width + 18
    if len(recording):
        _paint_ub(pen, recording, scene, int(recording.columns.block[scene.opening_event]), 334)
    shown = [block for block, each in enumerate(scene.sections["memories"]["blocks"]) if each["slots"]] or [0]
    keys = [(f"{unit(recording)} {block}", core_color(block)) for block in shown[:4]]
    left: float = MARGIN
    for text, color in [*keys, ("undefined", _UNDEFINED), ("unread", _INPUT), ("not written here", "white")]:
        pen.rectangle((left, 401, left + 12, 413), color, _LINE)
        left = _text(pen, left + 17, 399, text, 13, _MUTED, room) + 14
    _text(pen, left, 399, "pale: read by that core, strong: written", 13, _MUTED, WIDTH - left)
    file = io.BytesIO()
    image.save(file, "PNG", optimize=True)
    return file.getvalue()
