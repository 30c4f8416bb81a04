"""The scene's bytes: a header's length, the JSON header, then the arrays, all deflated."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from vizkit.analysis.output_sizes import shortened

# A section's entries. Integer arrays and bytes go after the header, named "section.entry"; the rest is JSON.
Section = Mapping[str, Any]
_LONGEST_TEXT = 1000


def byte_planes(data: bytes | bytearray) -> bytes:
    """Every fourth byte together, which puts exponents beside exponents and deflates far better."""
    return np.frombuffer(data + bytes(-len(data) % 4), np.uint8).reshape(-1, 4).T.tobytes()


def _clipped(value: Any) -> Any:
    if isinstance(value, str):
        return shortened(value, _LONGEST_TEXT)
    if isinstance(value, dict):
        return {key: _clipped(each) for key, each in value.items()}
    return [_clipped(each) for each in value] if isinstance(value, list | tuple) else value


def _encoded(value: np.ndarray | bytes | bytearray) -> tuple[str, bytes | bytearray]:
    """Integers go as differences; those past 32 bits as doubles, which is how JavaScript holds them."""
    if not isinstance(value, np.ndarray):
        return "bytes", value
    differences = np.diff(value.astype(np.int64), prepend=0)
    wide = value.size and max(int(value.max()), -int(value.min())) >= 1 << 31
    return ("float64", differences.astype("<f8").tobytes()) if wide else ("int32", differences.astype("<i4").tobytes())


def pack(sections: Mapping[str, Section]) -> bytes:
    header: dict[str, Any] = {"arrays": {}}
    body = bytearray()
    for section, entries in sections.items():
        header[section] = {}
        for name, value in entries.items():
            if isinstance(value, np.ndarray | bytes | bytearray):
                kind, data = _encoded(value)
                planes = byte_planes(data)
                header["arrays"][f"{section}.{name}"] = {"offset": len(body), "length": len(planes), "kind": kind}
                body += planes
            else:
                header[section][name] = _clipped(value)
    text = json.dumps(header, separators=(",", ":"), allow_nan=False).encode()
    return zlib.compress(len(text).to_bytes(4, "little") + text + body)
