"""The explorer itself: it plans what the controls say, and shows the plan or the refusal."""

import traceback
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import ipywidgets as widgets
import plotly.graph_objects as go

from vizkit import launching
from vizkit.errors import InputError
from vizkit.inputs.value_text import whole_number
from vizkit.launching.plan_text import describe_chip
from vizkit.trace import Recording
from vizkit.views.explorer import chart
from vizkit.views.explorer.controls import Controls
from vizkit.views.explorer.settings import Settings
from vizkit.views.explorer.summary import STYLE, summary, understood

_PLOTLY = "application/vnd.plotly.v1+json"
# A block that makes more elements than this, or has more tiles, is traced only on a second click.
_QUICK_ELEMENTS, _QUICK_TILES = 2**26, 20_000


class Explorer(widgets.VBox):
    """`plan` is what the panel shows, or None while it shows a `refusal`. `trace` is what the button last made."""

    def __init__(self, settings: Settings, as_trace: Callable[[Recording], Any]) -> None:
        self._settings, self._as_trace, self._warned = settings, as_trace, False
        self.plan: launching.Plan | None = None
        self.refusal: str | None = None
        self.trace: Any = None

        self._controls = Controls(lambda name, value: self._update({name: value}))
        self._summary, self._status = widgets.HTML(), widgets.HTML()
        self._chart = widgets.Output(layout={"height": f"{chart.HEIGHT + 8}px", "overflow": "hidden"})
        self._player = widgets.Output()
        self._block = widgets.IntSlider(description="block", continuous_update=False, layout={"flex": "1"})
        self._block.style.description_width = "40px"
        self._block.observe(lambda change: self._draw(), "value")
        self._button = widgets.Button(icon="play", button_style="primary", layout={"width": "160px"})
        self._button.on_click(lambda button: self._clicked())
        self._chooser = widgets.HBox([self._block, self._button])
        panel = widgets.VBox(
            [self._summary, self._chart, self._chooser, self._status],
            layout={"flex": "1 1 520px", "min_width": "0", "padding": "6px 14px 10px"},
        )
        card = widgets.Box([self._controls.box, panel], layout={"flex_flow": "row wrap"}).add_class("vk-explorer")
        super().__init__([widgets.HTML(STYLE, layout={"display": "none"}), card, self._player])
        self._update({})

    @property
    def controls(self) -> Mapping[str, Any]:
        """The ipywidgets by name, such as "cores", "x", "x.dtype", "tiling.slideSize", "block" and "trace"."""
        return {**self._controls.by_name, "block": self._block, "trace": self._button}

    @property
    def figure(self) -> go.Figure | None:
        """The chart as a plotly figure of its own, which shows without a kernel."""
        if self.plan is None or not self.plan.shares:
            return None
        return go.Figure(self._titled_figure(self.plan)).update_layout(template="none")

    def set(self, *, block: int | None = None, **values: Any) -> None:
        """Change controls, as if each value had been typed. A block of -1 is the last."""
        if "example" not in values:  # another example may have other sizes
            for name in values:
                self._settings.check_name(name)
        self._update(values)
        if block is not None and self.plan is not None:
            count = self.plan.block_dim
            if not -count <= whole_number(block, "block") < count:
                raise InputError(f"block={block} is not a block of this plan. Choose from 0 to {count - 1}.")
            self._block.value = block % count

    def trace_block(self) -> Any:
        """Trace the chosen block into the player below the panel, and return the trace."""
        if self.plan is None:
            raise InputError(f"There is no plan to trace. {self.refusal}")
        block = self._block.value
        self.trace = self._as_trace(self._settings.run(block))
        self._player.outputs = _showing(self.trace.show(block)._repr_mimebundle_())
        return self.trace

    def _update(self, changes: Mapping[str, Any]) -> None:
        self.plan, self.refusal, self.trace, self._player.outputs = None, None, None, ()
        readable = False
        try:
            self._settings, readable = self._settings.changed(changes), True
            self.plan = self._settings.plan()
        except Exception as error:  # in a callback, JupyterLab would show nothing of it
            self.refusal = _reason(error)
        if readable:  # otherwise the text stays in its box, to be put right
            self._controls.show(self._settings, self.plan)
        self._summary.value = summary(self._settings, self.plan, self.refusal)
        self._chooser.layout.display = "none" if self.plan is None else None
        block = self._block.value
        if self.plan is not None:
            self._block.max = self.plan.block_dim - 1
        if self._block.value == block:  # otherwise the slider has drawn it
            self._draw()

    def _draw(self) -> None:
        self._warned, self._status.value, self._button.description = False, "", f"Trace block {self._block.value}"
        self._chart.layout.display = "none" if self.plan and not self.plan.shares else None
        if self.plan is None or not self.plan.shares:
            self._chart.outputs = ()
            return
        self._chart.outputs = _showing(_plotly(chart.figure(self.plan, self._block.value), responsive=True))

    def _titled_figure(self, plan: launching.Plan) -> dict[str, Any]:
        title = f"{plan.operator}, key {plan.key}" if self._settings.shows_key else plan.operator
        paragraphs = [understood(self._settings), f"on {describe_chip(plan.chip)}", *plan.reason.splitlines()]
        return chart.titled_figure(plan, self._block.value, title, paragraphs + [f"Note: {n}" for n in plan.notes])

    def _clicked(self) -> None:
        if self.plan is None:
            return
        block = self._block.value
        if (size := _slow_size(self.plan, block)) and not self._warned:
            self._warned = True
            self._status.value = (
                f'<p class="vk-note">This block has {size}, which may '
                "take minutes and gigabytes to trace. Click again to go ahead.</p>"
            )
            return
        self._button.disabled, self._status.value = True, f"<p>Tracing block {block}…</p>"
        status = ""
        try:
            self.trace_block()
        except Exception as error:
            status = f'<p class="vk-refusal" role="alert">{escape(_reason(error))}</p>'
        finally:
            self._button.disabled, self._status.value = False, status

    def __repr__(self) -> str:
        return f"Explorer: {understood(self._settings)}\n{self.plan or f'Refused: {self.refusal}'}"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """Where no widget can show, the chart does; and where plotly cannot either, the whole plan does as text."""
        still = {} if self.plan is None or not self.plan.shares else _plotly(self._titled_figure(self.plan))
        return super()._repr_mimebundle_(**options) | still | {"text/plain": repr(self)}


def _slow_size(plan: launching.Plan, block: int) -> str | None:
    """The size of a block's work in words, if it is slow to trace."""
    if not plan.shares:
        elements = max((spec.size for spec in plan.outputs.values()), default=0) // plan.block_dim
        return f"about {elements:,} elements" if elements > _QUICK_ELEMENTS else None
    share = plan.shares[block]
    is_slow = share.tiles > _QUICK_TILES or share.tiles * share.tile_len > _QUICK_ELEMENTS
    return f"{share.tiles:,} tiles of {share.tile_len:,} elements" if is_slow else None


def _plotly(figure: Mapping[str, Any], **config: bool) -> dict[str, Any]:
    return {_PLOTLY: {**figure, "config": {"displayModeBar": False, **config}}}


def _showing(data: Mapping[str, Any]) -> tuple[dict[str, Any]]:
    return ({"output_type": "display_data", "data": data, "metadata": {}},)


def _reason(error: Exception) -> str:
    """A refusal's own words, or what Python says of an exception in a user's tiler or kernel."""
    return str(error) if isinstance(error, InputError) else "".join(traceback.format_exception(error, limit=-1)).strip()
