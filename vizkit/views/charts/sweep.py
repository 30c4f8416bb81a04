"""The map of a sweep: a cell for each case, with its failures and cliffs marked."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import plotly.graph_objects as go

from vizkit.views.charts.style import DANGER, INK, MUTED, NOTHING, styled, text

_SHADES = [(0, "#e4f0fb"), (1, "#4a97dc")]
# Each status has a shape as well as a colour.
_MARKS = {
    "warning": ("triangle-up", "#e69f00"),
    "error": ("x", DANGER),
    "hung": ("hourglass", "#7b1fa2"),
    "crashed": ("star", INK),
    "refused": ("circle-open", MUTED),
}
_MOST_TICKS, _MOST_STRIP_LABELS = 16, 40


class Cell(NamedTuple):
    column: Any
    status: str
    shade: int | None
    key: int | None
    after_cliff: bool
    facts: Sequence[str]


def sweep_map(
    title: str, subtitle: str, name: str, columns: Sequence[Any], strips: Mapping[str, Sequence[Cell]], shade: str
) -> go.Figure:
    """`name` runs sideways through `columns`, evenly spaced. Each strip is one combination of the other names."""
    place = {value: x for x, value in enumerate(columns)}
    cells = [(place[cell.column], y, cell) for y, strip in enumerate(strips.values()) for cell in strip]
    shades: list[list[int | None]] = [[None] * len(columns) for _ in strips]
    hover = [[""] * len(columns) for _ in strips]
    for x, y, cell in cells:
        shades[y][x], hover[y][x] = cell.shade, "<br>".join(map(text, cell.facts))

    figure = go.Figure()
    figure.add_heatmap(
        z=shades,
        hovertext=hover,
        hovertemplate="%{hovertext}<extra></extra>",
        colorscale=_SHADES,
        zmin=0,
        zmax=max((cell.shade or 1 for _, _, cell in cells), default=1),
        xgap=int(len(columns) <= 100),
        ygap=3 * (len(strips) <= _MOST_STRIP_LABELS),
        colorbar={"title": {"text": shade, "side": "right"}, "thickness": 12, "outlinewidth": 0, "tickformat": ","},
    )
    size = max(5, min(13, 600 // len(columns)))
    for status, (symbol, color) in _MARKS.items():
        if marked := [(x, y) for x, y, cell in cells if cell.status == status]:
            xs, ys = zip(*marked, strict=True)
            marker = {"symbol": symbol, "color": color, "size": size}
            figure.add_scatter(x=xs, y=ys, mode="markers", name=status, marker=marker, hoverinfo="skip")
    if edges := [(x - 0.5, y) for x, y, cell in cells if cell.after_cliff]:
        figure.add_scatter(
            x=[each for x, _ in edges for each in (x, x, None)],
            y=[each for _, y in edges for each in (y - 0.47, y + 0.47, None)],
            mode="lines",
            name="cliff",
            line={"color": INK, "width": 2.5},
            hoverinfo="skip",
        )
    if len(strips) <= 12 and len({cell.key for _, _, cell in cells} - {None}) > 1:
        _label_keys(figure, cells, len(columns))

    ticks = range(0, len(columns), -(-len(columns) // _MOST_TICKS))
    named = range(0, len(strips), max(1, -(-len(strips) // _MOST_STRIP_LABELS)))
    labels = list(strips)
    figure.update_xaxes(title=text(name), tickvals=list(ticks), ticktext=[text(columns[x]) for x in ticks])
    figure.update_xaxes(range=[-0.5, len(columns) - 0.5], showgrid=False, ticks="outside")
    figure.update_yaxes(tickvals=list(named), ticktext=[f"{text(labels[y])} " for y in named])
    figure.update_yaxes(range=[len(strips) - 0.5, -0.5], showgrid=False)
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom", "itemsizing": "constant"}
    height = min(900, max(260, 140 + 50 * len(strips)))
    return styled(figure, title, subtitle, height, legend=legend, showlegend=True, plot_bgcolor=NOTHING)


def _label_keys(figure: go.Figure, cells: list[tuple[int, int, Cell]], width: int) -> None:
    """Name the tiling key at the start of each stretch that has room for it."""
    for (y, key), group in groupby(cells, lambda each: (each[1], each[2].key)):
        xs = [x for x, _, _ in group]
        if key is not None and len(xs) >= width / 12:
            font = {"size": 10, "color": INK}
            figure.add_annotation(
                x=xs[0] - 0.5, y=y - 0.47, text=f" key {key}", font=font, showarrow=False, xanchor="left", yanchor="top"
            )
