"""Collects events as plain lists, which are quick to append to, and moves them into columns a chunk at a time."""

import operator
from array import array
from typing import Any

import numpy as np

from vizkit.errors import InputError
from vizkit.isa import Call, Form, build
from vizkit.machine.description import Machine
from vizkit.sim.sources import Sources
from vizkit.sim.tiles import infer_tiles
from vizkit.trace import Buffer, Fault
from vizkit.trace.columns import (
    TYPECODES,
    EventColumns,
    HitColumns,
    JoinColumns,
    LinkColumns,
    OperandColumns,
    OverhangColumns,
    TaintColumns,
)


class Table:
    """Rows wait in `pending`, laid end to end."""

    def __init__(self, typecodes: str) -> None:
        self.pending: list[int] = []
        self._columns = [array(code) for code in typecodes]

    def flush(self) -> None:
        if self.pending:
            for position, column in enumerate(self._columns):
                column.fromlist(self.pending[position :: len(self._columns)])
            self.pending.clear()

    def arrays(self) -> list[np.ndarray]:
        self.flush()
        return [np.frombuffer(column, column.typecode) for column in self._columns]


class Recorder:
    def __init__(self, machine: Machine) -> None:
        self.machine, self.family = machine, machine.family
        self.auto_sync = True  # until the kernel says that it is compiled without
        self.sources = Sources()
        self.forms: list[Form] = []
        self.form_rows: dict[Call, int] = {}
        self.buffers: list[Buffer] = []
        self.faults: list[Fault] = []
        self.groups: list[str] = []
        self.event_count = self.hit_count = self._join_count = 0
        self.open_run = -1  # equals event_count while the last event is a scalar run that may still grow

        self.events = Table(TYPECODES[EventColumns][:3])
        self.operands = Table(TYPECODES[OperandColumns])
        self.hits = Table(TYPECODES[HitColumns])
        self.links = Table(TYPECODES[LinkColumns])
        self.taints = Table(TYPECODES[TaintColumns])
        self.overhangs = Table(TYPECODES[OverhangColumns])
        self._joins = Table(TYPECODES[JoinColumns])
        self._contexts = Table("qiiii")  # from this event on: block, tile, labels, group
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
        self._contexts.pending += self.event_count, block, tile, labels, group
        self.open_run = -1

    def join(self, left: int, right: int) -> int:
        self._joins.pending += left, right
        self._join_count += 1
        return -self._join_count

    def flush(self) -> None:
        for table in (
            self.events,
            self.operands,
            self.hits,
            self.links,
            self.taints,
            self.overhangs,
            self._joins,
            self._contexts,
        ):
            table.flush()

    def tile_of_last_event(self, block: int) -> int:
        """For an error's note. It ends the recording."""
        columns = self._columns()
        tiles = columns.tile[columns.block == block]
        return int(tiles[-1]) if tiles.size else 0

    def _columns(self) -> EventColumns:
        form, source, value = self.events.arrays()
        starts, *context = self._contexts.arrays()
        block, tile, labels, group = (np.repeat(each, np.diff(starts, append=self.event_count)) for each in context)
        return EventColumns(
            form, source, value, block, infer_tiles(self.machine, self.forms, form, block, tile), labels, group
        )

    def tables(self) -> dict[str, Any]:
        """The recorder's share of a Recording's fields."""
        columns, hits = self._columns(), HitColumns(*self.hits.arrays())
        if self.hit_count:
            runs = np.flatnonzero(columns.form == self.form_row(("GetValue",)))
            writing = runs[np.minimum.reduceat(hits.mark, columns.value[runs]) == 0]
            columns.form[writing] = self.form_row(("SetValue",))
        return {
            "columns": columns,
            "operands": OperandColumns(*self.operands.arrays()),
            "hits": hits,
            "links": LinkColumns(*self.links.arrays()),
            "joins": JoinColumns(*self._joins.arrays()),
            "taints": TaintColumns(*self.taints.arrays()),
            "overhangs": OverhangColumns(*self.overhangs.arrays()),
            "forms": self.forms,
            "buffers": self.buffers,
            "sources": self.sources.table,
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
