"""The words above the explorer's chart, as HTML, and the explorer's style."""

from html import escape

from vizkit.launching import Plan
from vizkit.launching.plan_text import describe_chip
from vizkit.views.charts.style import FAULT, GRID
from vizkit.views.explorer.chart import HEIGHT
from vizkit.views.explorer.settings import Settings, as_typed
from vizkit.views.palette import WARNING

# JupyterLab's own variables carry its theme. Without a height, the first chart of a page collapses to none.
STYLE = f"""<style>
.vk-explorer {{ color: var(--jp-widgets-color); border: 1px solid {GRID}; border-radius: 10px; max-width: 1280px; }}
.vk-explorer .widget-html-content {{ font: 13px/1.45 Inter, system-ui, sans-serif; min-width: 0; }}
.vk-explorer .js-plotly-plot {{ height: {HEIGHT}px !important; }}
.vk-controls {{ background: #808ca214; padding: 6px 14px 14px; border-radius: 10px 0 0 10px; }}
.vk-controls input {{ border-radius: 4px; }}
.vk-controls .jupyter-widget-Collapse-contents {{ padding: 4px; }}
.vk-explorer h6 {{ margin: 10px 0 2px; font-size: 11px; letter-spacing: .06em; text-transform: uppercase;
  opacity: .7; }}
.vk-explorer p {{ margin: 6px 0 0; overflow-wrap: anywhere; }}
.vk-title {{ font-size: 18px; font-weight: 700; margin-right: 10px; }}
.vk-key {{ background: {GRID}; border-radius: 10px; padding: 2px 10px; font-weight: 600; }}
.vk-explorer p.vk-echo {{ opacity: .7; font-size: 12px; }}
.vk-reason {{ font: inherit; margin-top: 6px; border-collapse: collapse; }}
.vk-reason caption {{ caption-side: top; text-align: left; white-space: nowrap; font-weight: 600; }}
.vk-reason td {{ padding: 1px 16px 1px 0; vertical-align: baseline; overflow-wrap: anywhere; }}
.vk-reason td:first-child {{ opacity: .7; white-space: nowrap; }}
.vk-note, .vk-refusal {{ border-left: 3px solid {WARNING}; background: {WARNING}1f; padding: 4px 10px;
  white-space: pre-wrap; }}
.vk-refusal {{ border-color: {FAULT}; background: {FAULT}1f; }}
</style>"""


def summary(settings: Settings, plan: Plan | None, refusal: str | None) -> str:
    key = f'<span class="vk-key">key {plan.key}</span>' if plan and settings.shows_key else ""
    parts = [
        f'<p><span class="vk-title">{escape(settings.title)}</span>{key}</p>',
        f'<p class="vk-echo">{escape(understood(settings))}<br>on {escape(describe_chip(settings.chip))}</p>',
    ]
    if plan is not None:
        parts += [_reason(plan), *(f'<p class="vk-note">{escape(note)}</p>' for note in plan.notes)]
    if refusal is not None:
        parts.append(f'<p class="vk-refusal" role="alert">{escape(refusal)}</p>')
    return "".join(parts)


def _reason(plan: Plan) -> str:
    if not (plan.explanation and plan.explanation.comparisons and plan.chosen):
        return f"<p>{escape(plan.reason)}</p>"
    rows = (
        f"<tr><td>{escape(str(place))}</td><td><code>{escape(source)}</code></td><td>{escape(found)}</td></tr>"
        for place, source, found in plan.explanation.comparisons
    )
    return (
        f'<table class="vk-reason"><caption>Why the tiler chose key {plan.chosen.key}</caption>{"".join(rows)}</table>'
    )


def understood(settings: Settings) -> str:
    values = {**settings.tensors, **settings.specs, **settings.attributes}
    values |= {name: as_typed(value) for name, value in values.items() if isinstance(value, list | tuple)}
    return " · ".join(f"{name} = {value}" for name, value in values.items() if value is not None)
