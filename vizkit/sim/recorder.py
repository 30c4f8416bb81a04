"""Collects events as plain lists, which are quick to append to, and moves them into columns a chunk at a time."""

import operator
from typing import Any

import numpy as np

from vizkit.errors import InputError
from vizkit.isa import Call, Form, build
from vizkit.isa.steering import Steering
from vizkit.machine.description import KernelType, LocalMemory, Machine
from vizkit.sim.growing_table import GrowingTable
from vizkit.sim.sources import Sources
from vizkit.sim.tiles import infer_tiles
from vizkit.trace import Buffer, Fault
from vizkit.trace.columns import (
    EventColumns,
    HitColumns,
    JoinColumns,
    LinkColumns,
    OperandColumns,
    OverhangColumns,
    RunColumns,
    TaintColumns,
    column_types,
)

# The columns that are recorded for each event, and those that are recorded only where they change.
_OF_EACH_EVENT = ("form", "source", "scalar", "awaited")
_OF_A_STRETCH = ("block", "tile", "labels", "group")


class Recorder:
    def __init__(self, machine: Machine, kernel_type: KernelType) -> None:
        self.kernel_type = kernel_type
        self.machine, self.family = machine, machine.family
        self.auto_sync = True  # until the kernel says that it is compiled without
        self.traced: frozenset[int] = frozenset()  # the blocks that run
        self.registers: list[LocalMemory] = []  # those that the kernel has used as memories
        self.sources = Sources()
        self.forms: list[Form] = []
        self.form_rows: dict[Call, int] = {}
        self.steering = Steering(machine)
        # For each kind of core, those that it is known to have the pipes for.
        self.admitted_rows: dict[str, dict[Call, int]] = {kind.name: {} for kind in machine.core_kinds}
        self.buffers: list[Buffer] = []
        self.faults: list[Fault] = []
        self.groups: list[str] = []
        self.event_count = self.hit_count = self._join_count = 0
        self.open_run = -1  # equals event_count while the last event is a scalar run that may still grow

        types = column_types(EventColumns)
        self.events = GrowingTable({name: types[name] for name in _OF_EACH_EVENT})
        self._stretches = GrowingTable({"first_event": "int64"} | {name: types[name] for name in _OF_A_STRETCH})
        self.operands = GrowingTable(column_types(OperandColumns))
        self.runs = GrowingTable(column_types(RunColumns))
        self.hits = GrowingTable(column_types(HitColumns))
        self.links = GrowingTable(column_types(LinkColumns))
        self.taints = GrowingTable(column_types(TaintColumns))
        self.overhangs = GrowingTable(column_types(OverhangColumns))
        self._joins = GrowingTable(column_types(JoinColumns))
        self._label_rows: dict[tuple[tuple[str, ...], tuple[Any, ...]], int] = {((), ()): 0}
        self._label_names: dict[tuple[str, ...], tuple[str, ...]] = {}

    def form_row(self, call: Call) -> int:
        if call not in self.form_rows:
            call = _plain(call, call[0])
            self.forms.append(build(call, self.machine))
            self.form_rows[call] = len(self.forms) - 1
        return self.form_rows[call]

    def label_row(self, labels: dict[str, Any]) -> int:
        names = tuple(labels)
        key = self._label_names.setdefault(names, names), tuple(map(_label, labels.values()))
        return self._label_rows.setdefault(key, len(self._label_rows))

    def enter(self, block: int, tile: int, labels: int, group: int) -> None:
        """Later events belong here. A tile of -1 is inferred afterwards."""
        self._stretches.pending += self.event_count, block, tile, labels, group
        self.open_run = -1

    def join(self, left: int, right: int) -> int:
        self._joins.pending += left, right
        self._join_count += 1
        return -self._join_count

    def flush(self) -> None:
        for table in (
            self.events,
            self.operands,
            self.runs,
            self.hits,
            self.links,
            self.taints,
            self.overhangs,
            self._joins,
            self._stretches,
        ):
            table.flush()

    def tile_of_last_event(self, block: int) -> int:
        """For an error's note. It ends the recording."""
        columns = self._columns()
        tiles = columns.tile[columns.block == block]
        return int(tiles[-1]) if tiles.size else 0

    def _columns(self) -> EventColumns:
        columns, stretches = self.events.arrays(), self._stretches.arrays()
        lengths = np.diff(stretches["first_event"], append=self.event_count)
        columns |= {name: np.repeat(stretches[name], lengths) for name in _OF_A_STRETCH}
        infer_tiles(self.machine, self.forms, columns["form"], columns["block"], columns["tile"])
        return EventColumns(**columns)

    def tables(self) -> dict[str, Any]:
        """The recorder's share of a Recording's fields."""
        columns, runs, hits = self._columns(), RunColumns(**self.runs.arrays()), HitColumns(**self.hits.arrays())
        if self.hit_count:
            events = np.flatnonzero(np.array([form.kind == "scalar" for form in self.forms])[columns.form])
            is_plain = columns.form[events] == self.form_row(("GetValue",))
            writing = events[is_plain & np.logical_or.reduceat(hits.writes, runs.first_hit)]
            columns.form[writing] = self.form_row(("SetValue",))
        return {
            "columns": columns,
            "operands": OperandColumns(**self.operands.arrays()),
            "runs": runs,
            "hits": hits,
            "links": LinkColumns(**self.links.arrays()),
            "joins": JoinColumns(**self._joins.arrays()),
            "taints": TaintColumns(**self.taints.arrays()),
            "overhangs": OverhangColumns(**self.overhangs.arrays()),
            "forms": self.forms,
            "buffers": self.buffers,
            "sources": self.sources.table,
            "callers": self.sources.callers,
            "files": self.sources.files,
            "labels": [dict(zip(names, values, strict=True)) for names, values in self._label_rows],
            "groups": self.groups,
            "faults": self.faults,
        }


def _plain(part: Any, name: str) -> Any:
    """A call with Python's own types in it, as a file can hold them."""
    if isinstance(part, tuple):
        return tuple(_plain(each, name) for each in part)
    if part is None or type(part) in (bool, str):
        return part
    if isinstance(part, np.bool_):
        return bool(part)
    try:
        return int(operator.index(part))
    except TypeError:
        raise InputError(
            f"{name} takes whole numbers for counts, masks and strides, not {part!r}. Divide with //."
        ) from None


def _label(value: Any) -> Any:
    if isinstance(value, int | np.integer):
        return int(value)
    return float(value) if isinstance(value, float | np.floating) else str(value)
