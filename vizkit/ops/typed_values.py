"""An attribute or a chip's figures, as typed on a command line or into a control."""

import contextlib
import dataclasses

from vizkit.hardware.chips import Chip
from vizkit.hardware.errors import InputError
from vizkit.hardware.typed import parse_bytes


def read_scalar(text: str) -> bool | int | float | str:
    if not text:
        raise InputError("the value is missing")
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    with contextlib.suppress(ValueError):
        return int(text, 16 if "0x" in text.lower() else 10)
    with contextlib.suppress(ValueError):
        return float(text)
    return text


def modified_chip(chip: Chip, cores: int | None = None, ub: int | str | None = None) -> Chip:
    """The chip with another core count or UB size. Tilers are told that same size."""
    if cores is None and ub is None:
        return chip
    name = chip.name if chip.name == "custom" else f"modified {chip.name.removeprefix('modified ')}"
    chip = dataclasses.replace(chip, name=name, cores=chip.cores if cores is None else cores)
    return chip if ub is None else dataclasses.replace(chip, ub_bytes=parse_bytes(ub), tiler_ub_bytes=parse_bytes(ub))
