"""A plan as a plotly figure. It is built as plain data, since plotly's validation would take most of an update."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from vizkit.launching import Plan, Share
from vizkit.launching.plan_text import describe_share, describe_tiles
from vizkit.launching.plans import describe_cores, describe_tensor, describe_ub, divided_axes
from vizkit.launching.shares import boxes_of, buffer_spans, short_tiles
from vizkit.views.charts.style import CLEAR, FAULT, GRID, LABEL, NOTHING, THEME, inked, text
from vizkit.views.palette import INK, core_color

HEIGHT = 610
_MOST_BARS = 2048
# What fits in a panel of a usual notebook: blocks' numbers side by side and stacked, and letters of a label.
_NUMBERS_ACROSS, _NUMBERS_DOWN, _LETTERS = 30, 12, 68
_BUFFER, _CHOSEN = "#5a6c8c", {"color": "#e0218a", "width": 3}
# Where each panel lies, as fractions of the height.
_TENSOR, _TILES, _UB = (0.69, 1), (0.38, 0.55), (0, 0.24)


def figure(plan: Plan, block: int) -> dict[str, Any]:
    share = plan.shares[block]
    layout: dict[str, Any] = {
        "template": {},
        "height": HEIGHT,
        "margin": {"l": 112, "r": 24, "t": 34, "b": 42},
        **THEME,
        "barmode": "overlay",
        "showlegend": False,
        "hovermode": "closest",
        "shapes": [],
        "annotations": [],
    }
    cut = f" (the first {_MOST_BARS:,} pieces)" if sum(len(boxes_of(each)) for each in plan.shares) > _MOST_BARS else ""
    _heading(layout, _TENSOR, "Each block's share", f"of {describe_tensor(plan)}{cut}")
    _heading(layout, _TILES, "Tiles", f"block {block} has {describe_tiles(share)}")
    _heading(layout, _UB, f"UB of block {block}", describe_ub(plan, share))
    data = [*_shares(plan, block, layout), *_tiles(plan, block, layout), *_buffers(plan, share, layout)]
    return {"data": data, "layout": layout}


def titled_figure(plan: Plan, block: int, title: str, paragraphs: Sequence[str]) -> dict[str, Any]:
    """The figure under the words that the explorer's panel would show above it."""
    made = figure(plan, block)
    lines = [text(line) for paragraph in paragraphs for line in textwrap.wrap(paragraph, 110)]
    words = "<br>".join([f"<span style='font-size:16px'><b>{text(title)}</b></span>", *lines])
    layout, room = made["layout"], 16 * len(lines) + 36
    layout["height"] += room
    layout["margin"]["t"] += room
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom", "align": "left"}
    layout["annotations"].append({**place, "xshift": -104, "yshift": 36, "text": inked(words), "showarrow": False})
    return made


def _heading(layout: dict[str, Any], panel: tuple[float, float], title: str, facts: str) -> None:
    words = inked(f"<b>{title}</b>  {text(facts)}")
    place = {"xref": "paper", "yref": "paper", "x": 0, "y": panel[1], "xanchor": "left", "yanchor": "bottom"}
    layout["annotations"].append({**place, "xshift": -104, "yshift": 6, "text": words, "showarrow": False})


def _axis(title: str, low: float, high: float, **more: Any) -> dict[str, Any]:
    whole = {"dtick": 1} if abs(high - low) < 9 else {}
    named = {"text": text(title), "standoff": 4, "font": {"size": 11, "color": LABEL}}
    plain = {"showgrid": False, "zeroline": False, "tickformat": ",", "tickfont": {"size": 11, "color": LABEL}}
    return {"title": named, "range": [low, high], "ticklabelstandoff": 4, **plain, **whole, **more}


def _hover(share: Share) -> str:
    return f"<b>block {share.block}</b><br>{describe_share(share)}<br>{describe_tiles(share)}"


def _outline(x: tuple[float, float], y: tuple[float, float], panel: str = "", **style: Any) -> dict[str, Any]:
    return {
        "type": "rect",
        "xref": f"x{panel}",
        "yref": f"y{panel}",
        "x0": x[0],
        "x1": x[1],
        "y0": y[0],
        "y1": y[1],
        **style,
    }


def _shares(plan: Plan, block: int, layout: dict[str, Any]) -> list[dict[str, Any]]:
    """The innermost divided axis runs across, and another one down. Grey is what no block has."""
    divided, sizes = list(divided_axes(plan)), {**plan.axes, **divided_axes(plan)}
    across = (divided or list(sizes))[-1]
    others = [axis for axis in (*divided, *sizes) if axis != across]
    down = others[0] if others else ""
    width, height = sizes[across], sizes.get(down, 1)

    def extent(box: Mapping[str, range]) -> tuple[tuple[float, float], tuple[float, float]]:
        x, y = box.get(across, range(width)), box.get(down, range(height))
        return (float(x.start), float(x.stop)), (float(y.start), float(y.stop))

    boxes = [(share, *extent(box)) for share in plan.shares for box in boxes_of(share)][:_MOST_BARS]
    xs, ys = [0, width, *(at for _, x, _ in boxes for at in x)], [0, height, *(at for *_, y in boxes for at in y)]
    layout["xaxis"] = _axis(across, min(xs), max(xs), anchor="y", ticks="outside", tickcolor=GRID)
    layout["yaxis"] = _axis(down, max(ys), min(ys), domain=_TENSOR, visible=bool(down))
    shapes = layout["shapes"]
    shapes.append(_outline((0, width), (0, height), fillcolor=NOTHING, line={"width": 0}, layer="below"))
    shapes += [_outline(x, y, line=_CHOSEN) for share, x, y in boxes if share.block == block][:64]
    outside: dict[str, Any] = {"fillcolor": FAULT, "opacity": 0.8, "line": {"width": 0}}
    if max(xs) > width:
        shapes.append(_outline((width, max(xs)), (0, height), **outside))
    if max(ys) > height:
        shapes.append(_outline((0, width), (height, max(ys)), **outside))
    least_x, least_y = (max(xs) - min(xs)) / _NUMBERS_ACROSS, (max(ys) - min(ys)) / _NUMBERS_DOWN
    return [
        {
            "type": "bar",
            "name": "shares",
            "orientation": "h",
            "base": [x[0] for _, x, _ in boxes],
            "x": [x[1] - x[0] for _, x, _ in boxes],
            "y": [(y[0] + y[1]) / 2 for *_, y in boxes],
            "width": [y[1] - y[0] for *_, y in boxes],
            "marker": {
                "color": [core_color(share.block) for share, *_ in boxes],
                "opacity": 0.85,  # so that an overlap shows
                "line": {"color": "white", "width": 1 if len(boxes) <= 256 else 0},
            },
            "text": [str(share.block) * (x[1] - x[0] >= least_x and y[1] - y[0] >= least_y) for share, x, y in boxes],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": INK},
            "hovertext": [_hover(share) for share, *_ in boxes],
            "hoverinfo": "text",
        }
    ]


def _tiles(plan: Plan, block: int, layout: dict[str, Any]) -> list[dict[str, Any]]:
    """A column of tiles for each block. Short tiles go on top, hatched, and the last is as tall as it is full."""
    shares = plan.shares[:_MOST_BARS]
    columns = min(max(plan.block_dim, plan.chip.cores), _MOST_BARS)
    full = [float(max(share.tiles - short_tiles(share), 0)) for share in shares]
    tails = [
        short_tiles(share) - 1 + max(share.tail_len, 0) / max(share.tile_len, 1) if short_tiles(share) else 0.0
        for share in shares
    ]
    top = max(1, *(share.tiles for share in shares))
    layout["xaxis2"] = _axis(describe_cores(plan), -0.5, columns - 0.5, anchor="y2")
    layout["yaxis2"] = _axis("tiles", 0, float(top), anchor="x2", domain=_TILES, nticks=4)
    if top <= 12:
        edge = {"type": "line", "xref": "paper", "yref": "y2", "x0": 0, "x1": 1, "line": {"color": LABEL, "width": 1}}
        layout["shapes"] += [{**edge, "y0": at, "y1": at} for at in range(1, top)]
    if block < columns:
        height = max(plan.shares[block].tiles, 0)
        layout["shapes"].append(_outline((block - 0.42, block + 0.42), (0, height), "2", line=_CHOSEN))
    idle = list(range(plan.block_dim, columns))
    colors = [core_color(share.block) for share in shares]
    common = {"type": "bar", "xaxis": "x2", "yaxis": "y2", "width": 0.84, "hoverinfo": "text"}
    busy = {**common, "x": [share.block for share in shares], "hovertext": [_hover(share) for share in shares]}
    hatched = {"shape": "/", "size": 6, "solidity": 0.5, "fgcolor": colors, "bgcolor": CLEAR}
    return [
        {**busy, "name": "full tiles", "y": full, "marker": {"color": colors, "opacity": 0.85}},
        {**busy, "name": "tails", "y": tails, "base": full, "marker": {"color": colors, "pattern": hatched}},
        {
            **common,
            "name": "idle",
            "x": idle,
            "y": [float(top)] * len(idle),
            "marker": {"color": NOTHING},
            "text": ["idle" * (columns <= _NUMBERS_ACROSS // 2)] * len(idle),
            "insidetextanchor": "middle",
            "textfont": {"color": LABEL, "size": 10},
            "hovertext": [f"core {core} is idle" for core in idle],
        },
    ]


def _buffers(plan: Plan, share: Share, layout: dict[str, Any]) -> list[dict[str, Any]]:
    """A row for each buffer, at its address. One that passes the end of UB is red."""
    limit, spans, rows = plan.chip.ub_bytes, buffer_spans(share), list(range(len(share.buffers)))
    end = max(limit, share.ub_bytes)
    names = [text(buffer.name) for buffer in share.buffers]
    title = "UB address in bytes; UB ends at the dashed line"
    layout["xaxis3"] = _axis(title, 0, end * 1.01, anchor="y3", showgrid=True, gridcolor=GRID)
    layout["yaxis3"] = _axis(
        "", max(len(rows), 3) - 0.5, -0.5, anchor="x3", domain=_UB, tickmode="array", tickvals=rows, ticktext=names
    )
    line = {"color": FAULT if end > limit else LABEL, "dash": "dash", "width": 1.5}
    layout["shapes"].append(_outline((limit, limit), (0, 1), "3", line=line) | {"type": "line", "yref": "y3 domain"})
    sizes = [f"{f'{each.slots} × ' * (each.slots > 1)}{each.slot_bytes:,} B" for each in share.buffers]
    labels = [f"{size}: {each.holds}" for size, each in zip(sizes, share.buffers, strict=True)]
    for row, span, label in zip(rows, spans, labels, strict=True):
        room = {"left": end - span.stop, "right": span.start, "center": span.stop - span.start}
        side = max(room, key=room.__getitem__)  # the label goes where there is most room
        at = {"left": span.stop, "right": span.start, "center": (span.start + span.stop) / 2}[side]
        font = {"size": 11, "color": "white" if side == "center" else LABEL}
        place = {"xref": "x3", "yref": "y3", "x": float(at), "y": row, "xanchor": side}
        letters = max(int(_LETTERS * room[side] / end), 20)
        lines = textwrap.wrap(label, letters, max_lines=2 if len(rows) <= 4 else 1, placeholder="…")
        words = "<br>".join(f" {text(line)} " for line in lines)
        layout["annotations"].append({**place, "text": words, "align": "left", "showarrow": False, "font": font})
    return [
        {
            "type": "bar",
            "name": "buffers",
            "xaxis": "x3",
            "yaxis": "y3",
            "orientation": "h",
            "y": rows,
            "base": [float(span.start) for span in spans],
            "x": [float(buffer.nbytes) for buffer in share.buffers],
            "width": 0.84,
            "marker": {"color": [FAULT if span.stop > limit else _BUFFER for span in spans]},
            "hovertext": [
                f"<b>{name}</b> at [{span.start:,}, {span.stop:,})<br>{text(label)}"
                for name, span, label in zip(names, spans, labels, strict=True)
            ],
            "hoverinfo": "text",
        }
    ]
