"""What trials.cpp reports of one run of a probed tiler."""

import enum
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from vizkit.cpp.folders.explaining.sites import Site
from vizkit.cpp.folders.ge_types import DTYPES, FORMATS

_NAMES = {"t": {number: name for name, number in DTYPES.items()}, "F": {n: name for name, n in FORMATS.items()}}


class Verdict(enum.IntEnum):
    """What came of turning a decision the other way, or of changing a value by one."""

    UNTRIED = 0
    SAME_KEY = 1
    OTHER_KEY = 2
    FAILED = 3


@dataclass(frozen=True, eq=False)
class Event:
    """One visit to a site. The times are of one counter: a decision's branch runs from `tested` to `ended`."""

    site: Site
    began: int
    tested: int
    ended: int
    outcome: int
    verdict: Verdict
    left: str | None  # in words; None for what has no such value, as a pointer or a shape
    right: str | None
    address: int
    size: int
    source: int  # the address that a store copied from, or 0


def read_events(records: Iterable[Mapping[str, Any]], sites: Mapping[int, Site]) -> list[Event]:
    events = [
        Event(
            site=sites[record["site"]],
            verdict=Verdict(record["verdict"]),
            left=_in_words(record["values"][0]),
            right=_in_words(record["values"][1]),
            **{name: record[name] for name in ("began", "tested", "ended", "outcome", "address", "size", "source")},
        )
        for record in records
        if record["kind"] == "event"
    ]
    return sorted(events, key=lambda event: event.began)


def _in_words(value: Mapping[str, Any]) -> str | None:
    kind, bits, text = value["type"], value["bits"], value["text"]
    if kind in _NAMES:
        return _NAMES[kind].get(bits, str(bits))
    match kind:
        case "u":
            return f"{bits:,}"
        case "i":
            return f"{int(np.uint64(bits).view(np.int64)):,}"
        case "b":
            return "true" if bits else "false"
        case "f":
            return str(np.uint32(bits).view(np.float32))
        case "d":
            return str(np.uint64(bits).view(np.float64))
        case "e":
            return str(text)
        case "s":
            is_cut = bits > len(text.encode(errors="replace"))
            return f'"{text}..."' if is_cut else f'"{text}"'
    return None
