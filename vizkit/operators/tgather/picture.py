"""TGATHER's pictures: a comb over a padded tile, arrows from indices, and a bitmap that picks positions."""

from collections.abc import Iterator, Sequence

from vizkit.launching.ports.block_replay import Seen, watch
from vizkit.launching.ports.drawing import HEIGHT, WIDTH, Box, Grid, Moment, Sheet, Tone
from vizkit.trace import Events, Recording

LEFT, SPARE = 44, 58  # the widths of the labels, and of the comb's unused columns
SPAN = WIDTH - LEFT - 2
ROWS, COLUMNS = 4, 16  # the most that are drawn
COMPARED_ROWS, COMPARED_COLUMNS = 3, 32
LEGEND: dict[Tone, str] = {
    "input": "loaded",
    "soft": "picked by",
    "core": "written in dst by",
    "V": "chosen",
    "unused": "never written",
    "fault": "out of range",
}


def picture(recording: Recording, blocks: Sequence[int]) -> Iterator[Iterator[Sheet]]:
    draw = _lookup if "indices" in recording.tensors else _filter if "threshold" in recording.tensors else _comb
    return (draw(recording, watch(recording, block)) for block in blocks[:1])


def _shape(recording: Recording, tensor: str) -> tuple[int, int]:
    spec = recording.tensors[tensor].spec
    return spec.size // spec.shape[-1], spec.shape[-1]


def _corner(shown: tuple[int, int], shape: tuple[int, int]) -> str:
    return "" if shown == shape else "the top left {} × {} of {:,} × {:,}".format(*shown, *shape)


def _comb(recording: Recording, events: Iterator[Seen]) -> Iterator[Sheet]:
    rows, cols = shape = _shape(recording, "src")
    high, wide = shown = min(rows, ROWS), min(cols, COLUMNS)
    sheet = Sheet("A fixed comb keeps some columns of a padded tile, and packs them", LEGEND)
    sheet.excerpt = _corner(shown, shape)
    tall = min(28 * high, 68)
    bits = sheet.grid(Box(LEFT, 1, SPAN - SPARE, 16), 1, wide, "mask")
    src = sheet.grid(bits.box._replace(y=20, height=tall), high, wide, "src tile")
    dst = sheet.grid(bits.box._replace(y=HEIGHT - 1 - tall, height=tall), high, wide, "dst tile")
    below = Box(LEFT, 20 + tall, SPAN, 16)
    for row, column in _cells(src):
        sheet.link(src.cell(row, column), "src", row * cols + column)
        sheet.link(dst.cell(row, column), "dst", row * cols + column)
    sheet.cell(dst.box, "", "unused")
    for seen in events:
        if seen.loads("src") and (placed := seen.elements(0)).size == rows * cols:
            for row, column in _cells(src):
                sheet.input(src.cell(row, column), seen.value(0, placed[row * cols + column]), seen.at)
        elif seen.form.name == "GatherMask":
            size = seen.form.operands[1].dtype.itemsize
            pitch = max(1, seen.form.params["src0_repeat_stride"] * 32 // size)
            spare_rows = seen.buffer(1).nbytes // size // pitch - rows
            sheet.cell(Box(WIDTH - 2 - SPARE, 20, SPARE, tall), f"+{pitch - cols} cols", "unused")
            sheet.cell(below, f"+{spare_rows} rows of capacity, outside the valid region", "unused")
            _, lanes = seen.form.feeds()[0].pairs()
            kept = seen.elements(1)[lanes]
            for row, column in _cells(src):
                if (element := row * pitch + column) in kept:
                    sheet.cell(src.cell(row, column), seen.value(1, element), "soft", seen.at)
                if row == 0:
                    sheet.cell(bits.cell(0, column), int(element in kept), "V" if element in kept else "blank")
                if (flat := row * cols + column) < kept.size:
                    sheet.cell(dst.cell(row, column), seen.value(0, flat), "core", seen.at, ("dst", flat))
            for lane, column in enumerate(kept[kept < wide].tolist()):
                sheet.arrow((src.cell(0, column).top[0], below.bottom[1]), dst.cell(0, lane).top, "V", seen.at)
            sheet.note(Box(WIDTH - SPARE, dst.box.y, SPARE, tall), f"{kept.size:,} kept", at=seen.at)
    yield sheet


def _cells(grid: Grid) -> list[tuple[int, int]]:
    return [(row, column) for row in range(grid.rows) for column in range(grid.columns)]


def _lookup(recording: Recording, events: Iterator[Seen]) -> Iterator[Sheet]:
    """A sheet for each row of dst."""
    rows, cols = _shape(recording, "src")
    loaded: dict[str, Moment] = {}
    scaled, indices, offsets, row = Moment(0), [], [], 0
    for seen in events:
        if seen.form.kind == "copy_in":
            loaded[seen.buffer(1).name] = seen.at
        elif seen.form.name == "Muls":
            scaled, indices, offsets = seen.at, seen.values(1, COLUMNS), seen.values(0, COLUMNS)
        elif seen.form.name == "Gather":
            sheet = Sheet(f"Row {row} of dst: each index becomes a byte offset for Gather", LEGEND, scaled)
            picked, flats = seen.elements(1)[:COLUMNS].tolist(), seen.elements(0)
            whole = rows <= ROWS and cols <= COLUMNS
            elements = range(rows * cols) if whole else sorted({each for each in picked if 0 <= each < rows * cols})
            shown = (rows, cols) if whole else (1, len(elements))
            src = sheet.grid(Box(LEFT, 14, SPAN, min(28 * shown[0], 84)), *shown, "src tile")
            boxes = {element: src.cell(*divmod(at, src.columns)) for at, element in enumerate(elements)}
            for at, (element, box) in enumerate(boxes.items()):
                sheet.input(box, seen.value(1, element), loaded.get("src"))
                sheet.link(box, "src", element)
                if at < src.columns:
                    sheet.tick(box, element)
            if not whole or flats.size > len(picked):
                sheet.excerpt = f"{len(picked)} of {flats.size:,} indices, and what they name"
            lines = (("dst", 153), ("offset", 175), ("indices", 197))
            dst, scale, named = (sheet.grid(Box(LEFT, y, SPAN, 22), 1, len(picked), label) for label, y in lines)
            for lane, (element, index, offset) in enumerate(zip(picked, indices, offsets, strict=False)):
                inside, value = element in boxes, seen.value(0, flats[lane])
                sheet.cell(named.cell(0, lane), index, "input" if inside else "fault", loaded.get("indices"))
                sheet.cell(scale.cell(0, lane), offset, "blank", scaled)
                sheet.cell(dst.cell(0, lane), value, "core" if inside else "fault", seen.at, ("dst", flats[lane]))
                for grid in (named, scale):
                    sheet.link(grid.cell(0, lane), "indices", flats[lane])
                if inside:
                    sheet.cell(boxes[element], value, "soft", seen.at)
                    # Down the gap between two columns, so that the line crosses no value.
                    box, foot = boxes[element], src.box.bottom[1]
                    edge = box.x + box.width
                    sheet.outline(box, "V", seen.at)
                    sheet.outline(Box(edge, box.y, 0, foot - box.y), "V", seen.at)
                    sheet.arrow((edge, foot), dst.cell(0, lane).top, "V", seen.at)
            row += 1
            yield sheet


def _filter(recording: Recording, events: Iterator[Seen]) -> Iterator[Sheet]:
    (rows, cols), room = _shape(recording, "src"), _shape(recording, "dst")[1]
    high, wide = min(rows, COMPARED_ROWS), min(cols, COMPARED_COLUMNS)
    sheet = Sheet("Each row is compared into a bitmap, which picks the hits' positions", LEGEND)
    gap = 8
    sheet.excerpt, pitch = _corner((high, wide), (rows, cols)), (HEIGHT + gap) / high
    tall = min(24, pitch / 4.4)
    src = [sheet.grid(Box(LEFT, pitch * row, SPAN, tall), 1, wide, f"src[{row}]") for row in range(high)]
    bits = [sheet.grid(grid.box._replace(y=grid.box.y + tall, height=tall * 0.8), 1, wide) for grid in src]
    below = [grid.box._replace(y=grid.box.y + pitch - gap - tall, width=SPAN - 70) for grid in src]
    dst = [sheet.grid(box, 1, min(room, COLUMNS), f"dst[{row}]") for row, box in enumerate(below)]
    for tensor, grids, width in (("src", src, cols), ("src", bits, cols), ("dst", dst, room)):
        for row, grid in enumerate(grids):
            for column in range(grid.columns):
                sheet.link(grid.cell(0, column), tensor, row * width + column)
    compared: list[Moment] = []
    picked = 0
    for seen in events:
        for tensor, grids, width in (("src", src, cols), ("dst", dst, room)):
            for row, grid in enumerate(grids if seen.loads(tensor) else []):
                for column in range(grid.columns):
                    sheet.input(grid.cell(0, column), seen.value(1, row * width + column), seen.at)
        if seen.form.name == "CompareScalar" and len(compared) < high and seen.elements(1)[0] == len(compared) * cols:
            sign = ">" if str(recording.arguments["cmp"]).upper() == "GT" else "="
            limit = Events(recording)[seen.at.event].params["scalar"]
            label = bits[len(compared)].box._replace(x=0, width=LEFT - 5)
            sheet.note(label, f"{sign} {limit:g}?", "right", seen.at)
            compared.append(seen.at)
        elif seen.form.name == "GatherMask" and picked < len(compared):
            row, picked = picked, picked + 1
            _, kept = seen.form.feeds()[0].pairs()
            for column in range(wide):
                hit = column in kept
                sheet.cell(bits[row].cell(0, column), int(hit), "V" if hit else "blank", compared[row])
            for lane, value in enumerate(seen.values(0, dst[row].columns)):
                sheet.cell(dst[row].cell(0, lane), value, "core", seen.at, ("dst", row * room + lane))
                if kept[lane] < wide:
                    sheet.arrow(bits[row].cell(0, kept[lane]).bottom, dst[row].cell(0, lane).top, "V", seen.at)
            tally = below[row]._replace(x=WIDTH - 66, width=64)
            sheet.cell(tally, f"hits: {kept.size:,}", "fault" if kept.size > room else "blank", seen.at)
    yield sheet
