"""Turns a caller's keyword arguments into a checked job."""

from collections.abc import Mapping
from typing import Any

from vizkit.errors import InputError
from vizkit.inputs.chip_text import choose_chip
from vizkit.inputs.dtype_text import parse_dtype
from vizkit.inputs.samples import Given, Sample
from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.inputs.tensor_text import names_a_tensor
from vizkit.launching.operator import Job, Operator
from vizkit.machine import chips
from vizkit.sim.arguments import read_argument


def bind(operator: Operator, chip: chips.Chip | str | None, arguments: Mapping[str, Any]) -> tuple[Job, dict[str, Any]]:
    """The job, and its tensors as the caller gave them. No data is read or copied. None means "not given"."""
    if operator.output in arguments and operator.output not in operator.argument_names:
        raise InputError(f"{operator.name}: leave out {operator.output}; it is the output, and is made for you")
    operator.check_names(arguments)
    tensor_names = operator.tensor_names
    passed = {name: value for name, value in arguments.items() if value is not None}
    if missing := [name for name in operator.tensors if name not in passed]:
        raise InputError(
            f"{operator.name}: missing {', '.join(missing)}. "
            f"It needs an array or a TensorSpec for each of: {', '.join(operator.tensors)}."
        )

    passed |= {name: read_argument(name, passed[name]) for name in tensor_names if names_a_tensor(passed.get(name))}
    values = operator.tidy({**operator.attributes, **passed})
    tensors = {name: values[name] for name in tensor_names if name in values}
    job = Job(
        operator.name,
        choose_chip(chip, operator.family),
        {name: _spec(f"{operator.name}: {name}", value) for name, value in tensors.items()},
        {name: values[name] for name in operator.attributes},
        frozenset(name for name, value in tensors.items() if isinstance(value, TensorSpec)),
    )
    operator.check(job)
    return job, tensors


def _spec(label: str, value: Any) -> TensorSpec:
    if isinstance(value, Given | Sample):
        return value.spec
    if not hasattr(value, "shape") or not hasattr(value, "dtype"):
        raise InputError(f"{label} is a {type(value).__name__}. Pass a NumPy array, or a TensorSpec for sample data.")
    try:
        return TensorSpec(value.shape, parse_dtype(value.dtype))
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
