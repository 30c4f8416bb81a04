"""A job as the host is asked about it: each tensor of the definition, and each attribute by its position."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from vizkit.cpp.folders.definitions import Definition, TensorDefinition
from vizkit.cpp.folders.requests import HostTensor, TileRequest
from vizkit.errors import RefusedInputError
from vizkit.inputs.samples import Given, numpy_view
from vizkit.inputs.tensor_specs import Empty, TensorSpec
from vizkit.launching.folders.attributes import zero_of
from vizkit.launching.folders.dtype_columns import Columns, columns_of, tensors_by_name
from vizkit.launching.folders.tiled import Slot
from vizkit.launching.jobs import Job


def given_specs(job: Job, tensor: TensorDefinition) -> dict[str, TensorSpec]:
    """Those of the tensor, or of a list's members, that the caller gave."""
    return {name: job.specs[name] for name in job.lists.get(tensor.name, [tensor.name]) if name in job.specs}


def fitting_columns(job: Job, definition: Definition) -> Columns:
    """The dtype columns that fit every tensor given."""
    columns = every = columns_of(job.operator, definition)
    ranks = {}
    for tensor in tensors_by_name(definition).values():
        for name, spec in given_specs(job, tensor).items():
            ranks[tensor.name] = len(spec.shape)
            job.require(name, spec.nbytes < 2**63, "a host counts a tensor's bytes in 64 bits")
        first_with = {spec.dtype.name: name for name, spec in reversed(given_specs(job, tensor).items())}
        if len(first_with) > 1:
            mixed = " and ".join(f"{name} is {dtype}" for dtype, name in sorted(first_with.items(), key=lambda p: p[1]))
            raise RefusedInputError(f"{job.operator}: the members of {tensor.name} must share one dtype, but {mixed}.")
        for dtype in first_with:
            every.narrowed(tensor.name, dtype)  # a dtype that no column has is not the other tensors' fault
            columns = columns.narrowed(tensor.name, dtype)
    # An attribute such as data_format="NHWC" says which layout is meant.
    return columns.preferring(ranks, [value for value in job.attributes.values() if isinstance(value, str)])


def slot_of(tensor: TensorDefinition, specs: Mapping[str, TensorSpec], columns: Columns, in_place: bool) -> Slot:
    dtypes = [spec.dtype.name for spec in specs.values()] or columns.remaining[0].dtypes[tensor.name]
    return Slot(tensor, specs, dtypes[0] if dtypes else None, columns.format(tensor.name), in_place)


def input_slots(job: Job, definition: Definition, columns: Columns) -> tuple[Slot, ...]:
    written = [each.name for each in definition.outputs]
    return tuple(slot_of(each, given_specs(job, each), columns, each.name in written) for each in definition.inputs)


def host_tensors(job: Job, slot: Slot) -> tuple[HostTensor, ...]:
    return tuple(
        HostTensor(spec.shape, spec.dtype.name, slot.format, _real_values(job.values.get(name), spec))
        for name, spec in slot.specs.items()
    )


def request_for(
    job: Job, definition: Definition, columns: Columns, outputs: Sequence[tuple[HostTensor, ...]]
) -> TileRequest:
    attributes = [(each, job.attributes.get(each.name)) for each in definition.attributes]
    return TileRequest(
        definition.type,
        job.chip,
        tuple(host_tensors(job, slot) for slot in input_slots(job, definition, columns)),
        tuple(outputs),
        tuple((each.type, zero_of(each) if value is None else value) for each, value in attributes),
        input_names=tuple(each.name for each in definition.inputs),
    )


def _real_values(value: Any, spec: TensorSpec) -> np.ndarray | None:
    """None for sample data. An array is not copied, since the host seldom reads it."""
    if isinstance(value, Given):
        return value.values
    if not hasattr(value, "dtype") or isinstance(value, TensorSpec | Empty):
        return None
    return np.asarray(numpy_view(value), spec.dtype.numpy)
