"""Turns a caller's values into a job, and a job's tensors into what GM holds at launch."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np

from vizkit.errors import CodeError, InputError, LimitError, RefusedInputError
from vizkit.inputs.chip_text import choose_chip
from vizkit.inputs.dtype_text import parse_dtype
from vizkit.inputs.list_text import split_tensors
from vizkit.inputs.samples import Contents, Given, Sample, given
from vizkit.inputs.tensor_specs import Empty, TensorSpec
from vizkit.inputs.tensor_text import names_a_tensor
from vizkit.launching.jobs import Job
from vizkit.launching.operator import Operator
from vizkit.launching.signature import Signature
from vizkit.machine.chips import Chip
from vizkit.sim.arguments import read_argument

_MOST_MEMBERS = 4096


def bind(operator: Operator, chip: Chip | str | None, given_values: Mapping[str, Any]) -> Job:
    """No array is copied. None means "not given", except to a bare function, which gets it as it is."""
    signature, title = operator.signature, operator.name
    left_out = frozenset(name for name, value in given_values.items() if _is_left_out(signature, name, value))
    values = {name: value for name, value in given_values.items() if name not in left_out}
    _check_names(title, signature, given_values, values)

    tensor_names: list[str] = []
    lists = {}
    for name in signature.tensors:
        if name in signature.lists and name in values:
            members = _members(title, name, values.pop(name), signature)
            values |= {member: value for member, value in members.items() if value is not None}
            lists[name] = tuple(members)
        tensor_names += lists.get(name, [name])
    with refusing_the_input():
        for name in (*tensor_names, *signature.untyped):
            if names_a_tensor(values.get(name)):
                values[name] = read_argument(name, values[name])
    values = operator.extras.tidy({**signature.attributes, **values})

    made_by_kernel = [name for name in signature.outputs if name not in signature.inputs]
    outputs = [member for name in made_by_kernel for member in lists.get(name, [name])]
    written = [member for name in signature.outputs for member in lists.get(name, [name]) if signature.takes_outputs]
    specs = {}
    for name in tensor_names:
        if name in outputs and isinstance(values.get(name), TensorSpec | Empty):
            specs[name] = getattr(values[name], "spec", values[name])
            values[name] = Empty(specs[name])
        elif isinstance(values.get(name), Empty) and name not in written:
            raise InputError(f"{title}: {name} is an input, so it needs data. Give an array, or its shape and dtype.")
        elif name in values:
            specs[name] = spec_of(f"{title}: {name}", values[name])
    for name, value in values.items():
        if name in signature.untyped and is_tensor(value):
            specs[name] = spec_of(name, value)
    attributes = {name: value for name, value in values.items() if name not in specs}
    return Job(title, choose_chip(chip, operator.family), specs, attributes, values, lists, left_out)


def contents_of(operator: Operator, job: Job, seed: int) -> dict[str, Contents]:
    """A private copy of each array, and seeded data for each TensorSpec. An empty output has no contents."""
    with_data = {name: job.values[name] for name in job.specs if not isinstance(job.values[name], Empty)}
    supplied = {
        name: value if isinstance(value, Given | Sample) else given(value, name)
        for name, value in with_data.items()
        if not isinstance(value, TensorSpec)
    }
    draws = operator.extras.draws(job, supplied, seed) if job.drawn else {}
    return {name: supplied.get(name) or Sample(job.specs[name], seed, draws.get(name), name) for name in with_data}


@contextmanager
def refusing_the_input() -> Iterator[None]:
    """An InputError raised inside is the input's fault, not the operator's: a sweep counts the case as refused."""
    try:
        yield
    except (CodeError, LimitError, RefusedInputError):
        raise
    except InputError as error:
        raise RefusedInputError(str(error)) from error


def _is_left_out(signature: Signature, name: str, value: Any) -> bool:
    if isinstance(value, str):
        return name in signature.optional and value.strip().lower() == "none"
    return value is None and name not in signature.untyped


def _check_names(title: str, signature: Signature, named: Mapping[str, Any], values: Mapping[str, Any]) -> None:
    for name in signature.outputs:
        if name in named and name not in signature.names:
            raise InputError(f"{title}: leave out {name}; it is the output, and is made for you")
    signature.check_names(title, named)
    required = [name for name in signature.inputs if name not in signature.optional]
    if missing := [name for name in required if name not in values]:
        raise InputError(
            f"{title}: missing {', '.join(missing)}. "
            f"It needs an array, or a shape and dtype such as 8x64:fp16, for each of: {', '.join(required)}."
        )
    if missing := [name for name in signature.required_attributes if name not in values]:
        raise InputError(f"{title}: missing {', '.join(missing)}. An attribute with no default needs a value.")


def _members(title: str, name: str, value: Any, signature: Signature) -> dict[str, Any]:
    """A member of an output is None if it is left to be inferred, as all are when only their number is given."""
    is_output = name not in signature.inputs
    if isinstance(value, str):
        value = int(value) if value.strip().isdecimal() else split_tensors(value)
    elif is_tensor(value) or isinstance(value, os.PathLike):
        value = [value]
    elif is_output and isinstance(value, Integral):
        value = int(value)
    if is_output and isinstance(value, int) and value <= _MOST_MEMBERS:
        value = [None] * value
    if not isinstance(value, list | tuple) or not value or (not is_output and any(each is None for each in value)):
        length = f", or its length, from 1 to {_MOST_MEMBERS:,}" if is_output else ""
        raise InputError(
            f"{title}: {name} is a list of tensors. Give one or more, like {name}=8x4:fp16,5:fp16{length}."
        )
    members = {f"{name}_{at}": member for at, member in enumerate(value)}
    if taken := members.keys() & signature.names:
        raise InputError(f"The list {name} would name a member {min(taken)}, as another argument is named.")
    return members


def is_tensor(value: Any) -> bool:
    is_array = hasattr(value, "shape") and hasattr(value, "dtype") and not isinstance(value, np.generic)
    return is_array or isinstance(value, TensorSpec | Empty | Given | Sample)


def spec_of(label: str, value: Any) -> TensorSpec:
    if isinstance(value, Given | Sample | Empty):
        return value.spec
    if not hasattr(value, "shape") or not hasattr(value, "dtype"):
        raise InputError(f"{label} is a {type(value).__name__}. Pass a NumPy array, or a TensorSpec for sample data.")
    try:
        return TensorSpec(value.shape, parse_dtype(value.dtype))
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
