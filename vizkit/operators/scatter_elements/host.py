"""What happens to scatter_elements' tensors before the launch, as in the vendor's host layer."""

import dataclasses
from collections.abc import Mapping

import numpy as np

from vizkit.inputs.samples import Contents, Draw, Given, Sample, given
from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.launching.jobs import Job
from vizkit.launching.operator import Function, KernelCall
from vizkit.launching.tilings import TilingData
from vizkit.machine import dtypes
from vizkit.operators.scatter_elements import notes
from vizkit.operators.scatter_elements.rules import Problem, scatter_axis, swap


def draws(job: Job, supplied: Mapping[str, Contents], seed: int) -> dict[str, Draw]:
    def below(limit: int) -> Draw:
        return lambda generator, first, count: generator.integers(0, limit, count)

    flags = dict.fromkeys(("var", "updates"), below(2)) if job.specs["var"].dtype is dtypes.bool_ else {}
    return {"indices": below(Problem.of(job).var_len), **flags}


def kernel_call(kernel: Function, job: Job, tensors: Mapping[str, Contents], data: TilingData) -> KernelCall:
    staged = {name: _bool_as_bytes(tensor) for name, tensor in tensors.items()}
    remarks = []
    if isinstance(indices := staged["indices"], Given):  # drawn indices are in range, and need not be made to see that
        values = indices.array()
        if job.attributes["wrap_negative"] and values.min() < 0:
            values = np.where(values < 0, values.astype(np.int64) + Problem.of(job).var_len, values)
            staged["indices"] = given(values.astype(indices.spec.dtype.numpy))
            remarks.append(notes.wrapped(indices.array(), values))
        remarks += notes.out_of_range(job, data, indices.array(), values)

    axes = scatter_axis(job), len(job.specs["var"].shape) - 1
    swapped = dict.fromkeys(staged, axes) if axes[0] != axes[1] else {}
    staged |= {name: _swapped(job, staged[name], axes) for name in swapped}
    return KernelCall(kernel, {**staged, "tiling": data}, swapped, remarks)


def _swapped(job: Job, tensor: Contents, axes: tuple[int, int]) -> Contents:
    if isinstance(tensor, Sample):  # its elements are drawn alike, so it need not be made in order to be moved
        return dataclasses.replace(tensor, spec=TensorSpec(swap(job, tensor.spec.shape), tensor.spec.dtype))
    return given(tensor.array().swapaxes(*axes))


def _bool_as_bytes(tensor: Contents) -> Contents:
    if tensor.spec.dtype is not dtypes.bool_:
        return tensor
    if isinstance(tensor, Given):
        return given(tensor.array().view(np.uint8))
    return dataclasses.replace(tensor, spec=TensorSpec(tensor.spec.shape, dtypes.uint8))
