"""A case as a command, or as a Python call where no command can say it."""

import dataclasses
import json
import os
import shlex
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from vizkit.api.sweep.grid import Case, Target, tensor_text
from vizkit.hardware import chips
from vizkit.hardware.tensors import Empty, TensorSpec

_MOST_SPELT_OUT = 64


def to_paste(target: Target, case: Case) -> str:
    values = {name: _typed(value) for name, value in case.values.items() if value is not None}
    options = {name: _typed(value) for name, value in case.options.items()}
    chip = options.pop("chip")
    naming, chip_words = _target_words(target), _chip_words(chip, target.family)
    sayable = all(isinstance(value, str | int | float) for value in values.values())
    if naming is None or chip_words is None or not sayable:
        return _python_call(target, values, options, chip)
    words = ["vizkit", "run", *naming, *(f"{name}={value}" for name, value in values.items()), *chip_words]
    for name, value in options.items():
        if name == "auto_sync":
            words += [] if value else ["--no-auto-sync"]
        else:
            words += [f"--{name.replace('_', '-')}", _option_text(value)]
    return shlex.join(words)


def _typed(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, TensorSpec | Empty):
        return tensor_text(value)
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _option_text(value: Any) -> str:
    value = getattr(value, "fields", value)
    if not isinstance(value, Mapping):
        return ",".join(map(str, value)) if isinstance(value, list) else str(value)
    if all(isinstance(each, int) for each in value.values()):
        return ",".join(f"{name}={each}" for name, each in value.items())
    return json.dumps(dict(value), default=lambda each: each.tolist())


def _target_words(target: Target) -> list[str] | None:
    """None unless the kernel, the tiler and the reference all have names in one file that can be imported alone."""
    if isinstance(target.kernel, str):
        return [target.kernel]
    module = sys.modules.get(getattr(target.kernel, "__module__", ""))
    if module is None or module.__name__ == "__main__" or module.__package__ or not getattr(module, "__file__", None):
        return None
    names = {id(value): name for name, value in vars(module).items()}
    if any(id(function) not in names for function in (target.kernel, *target.helpers.values())):
        return None
    path = Path(str(module.__file__))
    path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    helpers = [word for role, function in target.helpers.items() for word in (f"--{role}", names[id(function)])]
    return [f"{'./' * str(path).startswith('-')}{path}:{names[id(target.kernel)]}", *helpers]


def _chip_words(chip: chips.Chip, family: str | None) -> list[str] | None:
    base = chips.PRESETS.get(chips.base_name(chip)) or chips.default_chip(chip.family or family)
    words = [] if base == chips.default_chip(family) else ["--chip", base.name]
    if chip.cores != base.cores:
        words += ["--cores", str(chip.cores)]
    if (chip.ub_bytes, chip.tiler_ub_bytes) == (base.ub_bytes, base.tiler_ub_bytes):
        return words
    return [*words, "--ub", str(chip.ub_bytes)] if chip.ub_bytes == chip.tiler_ub_bytes else None


def _literal(value: Any) -> str | None:
    if isinstance(value, np.ndarray):
        spelt_out = 0 < value.size <= _MOST_SPELT_OUT and np.isfinite(value).all()
        return f"np.array({value.tolist()}, {value.dtype.name!r})" if spelt_out else None
    return repr(value) if isinstance(value, str | int | float | list | dict) else None


def _python_call(target: Target, values: dict[str, Any], options: dict[str, Any], chip: chips.Chip) -> str:
    """A large array, or a function without a name, stands under the name of its argument."""

    def named(function: Any, role: str) -> str:
        return name if (name := getattr(function, "__name__", "")).isidentifier() else role

    parts = [repr(target.kernel) if isinstance(target.kernel, str) else named(target.kernel, "kernel")]
    parts += [f"{role}={named(function, role)}" for role, function in target.helpers.items()]
    for name, value in (values | options).items():
        parts.append(f"{name}={_literal(value) or name}")
    if chip not in chips.PRESETS.values():
        fields = ", ".join(f"{name}={value!r}" for name, value in dataclasses.asdict(chip).items())
        parts.append(f"chip=vizkit.Chip({fields})")
    elif chip != chips.default_chip(target.family):
        parts.append(f"chip={chip.name!r}")
    return f"vizkit.run({', '.join(parts)})"
