"""Lays a caller's tiling values over the tiler's. Their form is checked; whether they make sense is not."""

from collections.abc import Iterable, Mapping
from typing import Any

from vizkit.hardware.errors import InputError, nearest
from vizkit.hardware.typed import whole_number
from vizkit.ops.operator import Operator
from vizkit.trace import Tiling


def override(
    operator: Operator,
    chosen: Tiling,
    fields: Tiling | Mapping[str, Any] | None,
    key: int | None,
    block_dim: int | None,
) -> Tiling:
    base = chosen
    if isinstance(fields, Tiling):
        base, fields = fields, fields.fields
    if fields is not None and not isinstance(fields, Mapping):
        raise InputError(
            f"tiling is a {type(fields).__name__}. Pass a dict of fields by name, or the result of plan()."
        )
    key = whole_number(base.key if key is None else key, "tiling_key")
    if key not in operator.kernels:
        keys = ", ".join(map(str, sorted(operator.kernels)))
        raise InputError(f"{operator.name} has no kernel for tiling_key {key}. Its keys are {keys}.")

    merged = dict(chosen.fields)
    for name, value in (fields or {}).items():
        if name not in merged:
            raise InputError(f"{operator.name} has no tiling field {name!r}. {nearest(name, merged)}")
        merged[name] = _like(merged[name], value, f"the tiling field {name}")
    return Tiling(key, whole_number(base.block_dim if block_dim is None else block_dim, "block_dim"), merged)


def _like(original: int | list[int], value: Any, what: str) -> int | list[int]:
    if not isinstance(original, list):
        return whole_number(value, what)
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InputError(f"{what} must be a list of up to {len(original)} whole numbers, got {value!r}")
    entries = [whole_number(entry, f"each entry of {what}") for entry in value]
    if len(entries) > len(original):
        raise InputError(f"{what} has room for {len(original)} entries, got {len(entries)}")
    return entries + [0] * (len(original) - len(entries))


def differences(chosen: Tiling, used: Tiling) -> list[str]:
    """Each value that is not the tiler's, in words."""
    ours, theirs = (_flattened(tiling) for tiling in (chosen, used))
    return [
        f"{name} is {theirs[name]} (the tiler's is {value})" for name, value in ours.items() if theirs[name] != value
    ]


def _flattened(tiling: Tiling) -> dict[str, int]:
    flat = {"tiling_key": tiling.key, "block_dim": tiling.block_dim}
    for name, value in tiling.fields.items():
        flat |= {f"{name}[{at}]": entry for at, entry in enumerate(value)} if isinstance(value, list) else {name: value}
    return flat
