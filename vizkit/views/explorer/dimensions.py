"""Keeps related tensors in step, by the names that a signature gives their dtypes and sizes."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from vizkit.inputs.tensor_specs import TensorSpec

Specs = Mapping[str, TensorSpec]
Signature = Mapping[str, str]


def guess_signature(specs: Specs) -> dict[str, str]:
    """For a user's kernel: dtypes and sizes that start equal in different tensors are taken to be the same."""
    names: dict[tuple[int, int], str] = {}
    signature = {}
    for tensor, spec in specs.items():
        keys = [(size, spec.shape[:axis].count(size)) for axis, size in enumerate(spec.shape)]
        signature[tensor] = " ".join([spec.dtype.name, *(names.setdefault(key, f"dim{len(names)}") for key in keys)])
    return signature


def named_sizes(signature: Signature, specs: Specs) -> dict[str, tuple[str, int]]:
    """For each size's name, the first tensor and axis that has it."""
    places: dict[str, tuple[str, int]] = {}
    for tensor, spec in specs.items():
        for axis, (name, _) in enumerate(list(_parts(signature, tensor, spec))[1:]):
            if name.isidentifier():
                places.setdefault(name, (tensor, axis))
    return places


def followers(signature: Signature, specs: Specs, edited: str, spec: TensorSpec) -> dict[str, TensorSpec]:
    """The later tensors that change with `edited`. Only what was equal follows, so a broadcast size stays 1."""
    before: dict[str, Any] = {}
    for tensor in [*reversed(list(specs)), edited]:
        before |= _parts(signature, tensor, specs[tensor])
    after = before | dict(_parts(signature, edited, spec))
    changed = {}
    for tensor in list(specs)[list(specs).index(edited) + 1 :]:
        if not (parts := list(_parts(signature, tensor, specs[tensor]))):
            continue
        dtype, *shape = (_value(name, after) if _value(name, before) == own else own for name, own in parts)
        twins = signature[tensor].split()[1:] == signature.get(edited, "").split()[1:]
        new = TensorSpec(spec.shape if twins and specs[tensor].shape == specs[edited].shape else shape, dtype)
        if new != specs[tensor]:
            changed[tensor] = new
    return changed


def _parts(signature: Signature, tensor: str, spec: TensorSpec) -> Iterator[tuple[str, Any]]:
    """The dtype and each size, with its name. At a rank that the signature does not foresee, sizes have none."""
    if names := signature.get(tensor, "").split():
        sizes = names[1:] if len(names) == 1 + len(spec.shape) else ["-"] * len(spec.shape)
        yield from zip([names[0], *sizes], [spec.dtype, *spec.shape], strict=True)


def _value(name: str, known: Mapping[str, Any]) -> Any:
    if "*" in name:
        return math.prod(known.get(factor, -1) for factor in name.split("*"))
    return None if name == "-" else known[name]
