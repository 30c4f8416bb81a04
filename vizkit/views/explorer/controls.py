"""The explorer's column of controls. They show the settings and report edits; they decide nothing."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as widgets

from vizkit.launching import Plan
from vizkit.launching.plan_text import describe_field
from vizkit.machine.chips import PRESETS
from vizkit.machine.dtypes import DTYPES
from vizkit.views.explorer.settings import DTYPE, FIELD, LAUNCH, Settings, as_typed

_SLIDER_CORES = 72


class Controls:
    """Each control is made when it is first needed: sizes and tiling fields come and go with the call."""

    def __init__(self, on_edit: Callable[[str, Any], None]) -> None:
        self.by_name: dict[str, Any] = {}
        self._on_edit, self._showing = on_edit, False
        self._groups = {name: _flow() for name in ("Example", "Sizes", "Tensors", "Attributes", "Chip", "Fields")}
        self._headings = {name: widgets.HTML(f"<h6>{name}</h6>") for name in self._groups}
        self._tiling = widgets.Accordion([self._groups["Fields"]], titles=["Tiling fields"])
        self._tiling.layout.margin = "12px 0 0"
        self.box = widgets.VBox(layout={"flex": "0 0 370px"}).add_class("vk-controls")

    def show(self, settings: Settings, plan: Plan | None) -> None:
        """Rewrite each control as it was understood."""
        self._showing = True
        try:
            groups = {
                "Example": self._example(settings),
                "Sizes": [self._size(name, size) for name, size in settings.sizes.items()],
                "Tensors": self._tensors(settings, plan),
                "Attributes": [self._attribute(name, value) for name, value in settings.attributes.items()],
                "Chip": self._chip(settings),
            }
            for name, children in groups.items():
                self._groups[name].children = children
            self._groups["Fields"].children = self._fields(settings, plan)
        finally:
            self._showing = False
        shown = [part for name in groups if groups[name] for part in (self._headings[name], self._groups[name])]
        self.box.children = [*shown, self._tiling]

    def _control(
        self, name: str, kind: Any, value: Any, label: str, width: str = "100%", label_px: int = 96, **traits: Any
    ) -> Any:
        if not isinstance(self.by_name.get(name), kind):
            layout, style = {"width": width, "margin": "2px 0"}, {"description_width": f"{label_px}px"}
            made = self.by_name[name] = kind(description=label, tooltip=name, layout=layout, style=style, **traits)
            if made.has_trait("continuous_update"):
                made.continuous_update = False
            made.observe(lambda change: self._showing or self._on_edit(name, change.new), "value")
        control = self.by_name[name]
        for trait, setting in {**traits, "value": value}.items():
            if getattr(control, trait) != setting:
                setattr(control, trait, setting)
        return control

    def _example(self, settings: Settings) -> list[Any]:
        if not settings.operator.examples:
            return []
        options = tuple(example.name for example in settings.operator.examples)
        return [self._control("example", widgets.Dropdown, settings.example, "start from", options=options)]

    def _size(self, name: str, size: int) -> Any:
        return self._control(name, widgets.IntText, size, name, "50%", 72)

    def _tensors(self, settings: Settings, plan: Plan | None) -> list[Any]:
        """An output that the host infers shows its shape in grey."""
        specs, signature, controls = settings.specs, settings.operator.signature, []
        inferred = plan.outputs if plan else {}
        for name, value in settings.tensors.items():
            if name in signature.lists:
                text, hint = "" if value is None else as_typed(value), "such as 8x4:fp16,16:fp16"
                hint = hint if name in signature.inputs else "inferred"
                controls.append(self._control(name, widgets.Text, text, name, placeholder=hint))
                continue
            spec = specs.get(name)
            shape, dtype = ("x".join(map(str, spec.shape)) or "()", spec.dtype.name) if spec else ("", "")
            hint = "left out" if value is None or spec else f"all {value}"
            if signature.takes_outputs and value is not None and not spec:
                shape = as_typed(value)
            dtype_hint = ""
            if value is None and name in inferred:
                hint, dtype_hint = as_typed(inferred[name]).split(":")
            controls += [
                self._control(name, widgets.Text, shape, name, "68%", placeholder=hint),
                self._control(
                    name + DTYPE,
                    widgets.Combobox,
                    dtype,
                    "",
                    "32%",
                    label_px=0,
                    options=tuple(DTYPES),
                    placeholder=dtype_hint,
                ),
            ]
        return controls

    def _attribute(self, name: str, value: Any) -> Any:
        if isinstance(value, bool):
            return self._control(name, widgets.Checkbox, value, name)
        return self._control(name, widgets.Text, "" if value is None else str(value), name, placeholder="left out")

    def _chip(self, settings: Settings) -> list[Any]:
        chip = settings.chip
        preset = name if (name := chip.name.removeprefix("modified ")) in PRESETS else ""
        return [
            self._control(
                "chip", widgets.Combobox, preset, "chip", options=tuple(PRESETS), placeholder="such as 910B3"
            ),
            self._control("cores", widgets.IntSlider, chip.cores, "cores", min=1, max=max(_SLIDER_CORES, chip.cores)),
            self._control("ub", widgets.Text, str(chip.ub_bytes), "UB bytes"),
        ]

    def _fields(self, settings: Settings, plan: Plan | None) -> list[Any]:
        """A field's own value is its grey placeholder, so an empty box follows the tiler."""
        values: Mapping[str, Any] = {}
        if plan is not None:
            values = {"tiling_key": plan.key, "block_dim": plan.block_dim, **plan.fields}
        pasted = settings.tiling if isinstance(settings.tiling, str) else ""
        controls = [
            self._control("tiling", widgets.Textarea, pasted, "", placeholder="Paste log lines or JSON", rows=2)
        ]
        for name in dict.fromkeys([*values, *settings.fields]):
            if settings.shows_key or name != "tiling_key":
                typed, hint = str(settings.fields.get(name, "")), describe_field(values.get(name, ""))
                key = name if name in LAUNCH else FIELD + name
                controls.append(self._control(key, widgets.Text, typed, name, label_px=180, placeholder=hint))
        return controls


def _flow() -> Any:
    return widgets.Box(layout={"flex_flow": "row wrap", "max_height": "340px", "overflow": "hidden auto"})
