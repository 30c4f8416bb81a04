"""What every chart shares."""

import html
from typing import Any

import plotly.graph_objects as go

from vizkit.analysis.output_sizes import shortened
from vizkit.views.palette import GRID, INK

LEGEND = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}


def text(words: object, most: int = 400) -> str:
    """Users' text, which plotly would otherwise read as markup, a template or LaTeX."""
    return html.escape(shortened(str(words), most), quote=False).replace("%", "&#37;").replace("$", "&#36;")


def styled(figure: go.Figure, title: str, subtitle: str, height: int, **layout: Any) -> go.Figure:
    """No template: plotly's own changes from release to release, and so would stored notebook outputs."""
    figure.update_layout(
        template="none",
        title={"text": f"<b>{text(title)}</b><br><sup>{text(subtitle)}</sup>", "x": 0.01, "xanchor": "left"},
        font={"family": "Inter, system-ui, sans-serif", "size": 12, "color": INK},
        height=height,
        margin={"l": 60, "r": 20, "t": 84, "b": 48},
        paper_bgcolor="white",
        plot_bgcolor="white",
    )
    figure.update_xaxes(gridcolor=GRID, zeroline=False, automargin=True)
    figure.update_yaxes(gridcolor=GRID, zeroline=False, automargin=True)
    return figure.update_layout(**layout)


def steps_scale(colors: list[str]) -> list[tuple[float, str]]:
    """A colour scale with one flat band for each colour."""
    return [((at + edge) / len(colors), color) for at, color in enumerate(colors) for edge in (0, 1)]
