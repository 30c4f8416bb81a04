"""A case as a command, or as a Python call where no command can say it."""

import dataclasses
import json
import keyword
import math
import os
import re
import shlex
from collections.abc import Mapping
from typing import Any

import numpy as np

from vizkit.inputs.chip_text import base_name, default_chip
from vizkit.inputs.tensor_specs import Empty, TensorSpec
from vizkit.inputs.value_text import read_scalar
from vizkit.launching.sweep.grid import Case, Target, tensor_text
from vizkit.launching.sweep.naming import target_words
from vizkit.machine import chips, dtypes
from vizkit.sim.compiled import CompiledKernel
from vizkit.trace import Tiling

_MOST_SPELT_OUT = 64
_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def to_paste(target: Target, case: Case) -> str:
    values = {name: _typed(value) for name, value in case.values.items() if value is not None}
    options = {name: _typed(value) for name, value in case.options.items()}
    chip = options.pop("chip")
    naming, chip_words = target_words(target), _chip_words(chip, target.family)
    sayable = all(map(_survives_as_text, values.values())) and isinstance(options.get("tiling", ""), str | Mapping)
    if naming is None or chip_words is None or not sayable:
        return _python_call(target, values, options, chip)
    words = ["vizkit", "run", *naming, *(f"{name}={value}" for name, value in values.items()), *chip_words]
    for name, value in options.items():
        if name == "auto_sync":
            words += [] if value else ["--no-auto-sync"]
        elif value != {}:
            words += [f"--{name.replace('_', '-')}", _option_text(value)]
    return shlex.join(words)


def _survives_as_text(value: Any) -> bool:
    """The command line would read the word "8" as a number."""
    if isinstance(value, str):
        return value.isprintable() and value == value.strip() != "" and read_scalar(value) == value
    return isinstance(value, int | float)


def _typed(value: Any) -> Any:
    if isinstance(value, Tiling):
        return {"key": value.key, "block_dim": value.block_dim, "fields": dict(value.fields)}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, TensorSpec | Empty):
        return tensor_text(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _option_text(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value))
    if not isinstance(value, Mapping):  # a terminal would not give a log's colours and carriage returns back
        return "\n".join(_COLOURS.sub(" ", str(value)).splitlines())
    if all(isinstance(each, int) for each in value.values()):
        return ",".join(f"{name}={each}" for name, each in value.items())
    return json.dumps(dict(value), default=lambda each: each.tolist())


def _chip_words(chip: chips.Chip, family: str | None) -> list[str] | None:
    base = chips.PRESETS.get(base_name(chip)) or default_chip(chip.family or family)
    words = [] if base == default_chip(family) else ["--chip", base.name]
    if chip.cores != base.cores:
        words += ["--cores", str(chip.cores)]
    if (chip.ub_bytes, chip.tiler_ub_bytes) == (base.ub_bytes, base.tiler_ub_bytes):
        return words
    return [*words, "--ub", str(chip.ub_bytes)] if chip.ub_bytes == chip.tiler_ub_bytes else None


def _literal(value: Any) -> str | None:
    if isinstance(value, np.ndarray):
        spelt_out = 0 < value.size <= _MOST_SPELT_OUT and np.isfinite(value).all()
        return f"np.array({value.tolist()}, {value.dtype.name!r})" if spelt_out else None
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, dtypes.DType):
        return f"vizkit.asc.{value.name}"
    if isinstance(value, np.generic):
        return _literal(value.item())
    if isinstance(value, Mapping):
        entries = [f"{key!r}: {text}" for key, each in value.items() if (text := _literal(each))]
        return f"{{{', '.join(entries)}}}" if len(entries) == len(value) else None
    if isinstance(value, list | tuple):
        items = [text for each in value if (text := _literal(each))]
        return f"[{', '.join(items)}]" if len(items) == len(value) else None
    return repr(value) if value is None or isinstance(value, str | int | float | bytes) else None


def _python_call(target: Target, values: dict[str, Any], options: dict[str, Any], chip: chips.Chip) -> str:
    """A large array, or a function without a name, stands under the name of its argument."""

    def named(function: Any, role: str) -> str:
        return name if (name := getattr(function, "__name__", "")).isidentifier() else role

    parts = [repr(target.kernel) if isinstance(target.kernel, str) else named(target.kernel, "kernel")]
    if isinstance(target.kernel, CompiledKernel):
        path, entry, defines, folders = target.kernel.built_from
        build = f"{path!r}, {entry!r}, defines={_literal(defines) or 'defines'}, include_dirs={folders!r}"
        parts = [f"vizkit.compile_kernel({build})"]
    parts += [f"{role}={named(function, role)}" for role, function in target.helpers.items()]
    for name, value in (values | options).items():
        text = _literal(value) or name
        parts.append(f"**{{{name!r}: {text}}}" if keyword.iskeyword(name) else f"{name}={text}")
    if chip not in chips.PRESETS.values():
        fields = ", ".join(f"{name}={value!r}" for name, value in dataclasses.asdict(chip).items())
        parts.append(f"chip=vizkit.Chip({fields})")
    elif chip != default_chip(target.family):
        parts.append(f"chip={chip.name!r}")
    return f"vizkit.run({', '.join(parts)})"
