"""The scene's bytes: a header's length, the JSON header, then the arrays, all deflated."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

# A section's entries. Integer arrays and bytes go after the header, named "section.entry"; the rest is JSON.
Section = Mapping[str, Any]


def byte_planes(data: bytes | bytearray) -> bytes:
    """Every fourth byte together, which puts exponents beside exponents and deflates far better."""
    return np.frombuffer(data + bytes(-len(data) % 4), np.uint8).reshape(-1, 4).T.tobytes()


def pack(sections: Mapping[str, Section]) -> bytes:
    header: dict[str, Any] = {"arrays": {}}
    body = bytearray()
    for section, entries in sections.items():
        header[section] = {}
        for name, value in entries.items():
            integers = isinstance(value, np.ndarray)
            if integers or isinstance(value, bytes | bytearray):
                planes = byte_planes(np.diff(value, prepend=0).astype("<i4").tobytes() if integers else value)
                header["arrays"][f"{section}.{name}"] = {
                    "offset": len(body),
                    "length": len(planes),
                    "integers": integers,
                }
                body += planes
            else:
                header[section][name] = value
    text = json.dumps(header, separators=(",", ":"), allow_nan=False).encode()
    return zlib.compress(len(text).to_bytes(4, "little") + text + body)
