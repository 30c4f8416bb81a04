"""A user's text files, such as sources and logs, in the encodings that their editors and shells write."""

import math
import os
from pathlib import Path

import charset_normalizer

from vizkit.hardware.errors import InputError

# With every encoding to choose from, a short GBK comment passes for Big5. GB18030 includes GBK.
_ENCODINGS = ["utf_8", "utf_16", "gb18030"]


def read_text(path: str | os.PathLike[str]) -> str:
    """As `Path.read_text`: lines end in a line feed, and a file that cannot be opened raises OSError."""
    return decode_text(Path(path).read_bytes(), os.fspath(path))


def decode_text(content: bytes, name: str) -> str:
    # Code and logs are not prose, so no amount of punctuation rules an encoding out.
    text = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    ).best()
    if text is None:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or GBK. Save it as UTF-8.")
    return str(text).replace("\r\n", "\n").replace("\r", "\n")
