"""Events as JSON Lines, for other tools."""

import json
import math
from dataclasses import is_dataclass
from typing import Any, BinaryIO

from vizkit.trace.events import Events
from vizkit.trace.recording import Recording
from vizkit.trace.tables import Source


def write_jsonl(recording: Recording, file: BinaryIO) -> None:
    for event in Events(recording):
        file.write(json.dumps(as_json(event), separators=(",", ":")).encode() + b"\n")


def as_json(value: Any) -> Any:
    """JSON has no infinity or NaN, so those become the strings "inf", "-inf" and "nan"."""
    if isinstance(value, Source):
        return value._asdict()
    if is_dataclass(value) or isinstance(value, dict):
        return {key: as_json(each) for key, each in (value if isinstance(value, dict) else vars(value)).items()}
    if isinstance(value, list | tuple):
        return [as_json(each) for each in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
