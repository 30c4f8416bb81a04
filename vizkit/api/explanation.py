"""`trace.explain`: reading a device's outputs, and what comes back."""

import functools
import os
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from vizkit import catalog
from vizkit.analysis.checks.evidence import Evidence
from vizkit.analysis.compare.blame import Blame, blame
from vizkit.analysis.output_sizes import printable
from vizkit.errors import InputError, nearest
from vizkit.inputs.raw_bits import floats_from_bits
from vizkit.inputs.samples import as_array
from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.inputs.tensor_text import read_tensor
from vizkit.trace import Recording, Tensor


class Explanation(Mapping[str, Blame]):
    """What is wrong with each of a device's outputs, by name."""

    def __init__(self, recording: Recording, outputs: dict[str, Blame]) -> None:
        self._recording, self._outputs = recording, outputs

    @property
    def matches(self) -> bool:
        return not any(each.count for each in self._outputs.values())

    def chart(self, output: str | None = None) -> Any:
        """A plotly Figure of the wrong elements over each block's share; by default of the most wrong output."""
        from vizkit.views.charts.wrong import blame_chart

        if output is not None and output not in self:
            raise InputError(f"No output named {output!r} was explained. {nearest(output, self)}")
        chosen = max(self.values(), key=lambda each: each.count) if output is None else self[output]
        return blame_chart(self._recording, chosen)

    def __getitem__(self, name: str) -> Blame:
        return self._outputs[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._outputs)

    def __len__(self) -> int:
        return len(self._outputs)

    def __repr__(self) -> str:
        return printable("\n\n".join(each.text for each in self._outputs.values()))


def explain(recording: Recording, actual: Any, golden: Any, rtol: float | None, atol: float | None) -> Explanation:
    actuals, goldens = _arrays(recording, "actual", actual), _arrays(recording, "golden", golden)
    if not actuals or goldens.keys() - actuals.keys():
        missing = " and ".join(name for name in goldens if name not in actuals) or "at least one output"
        raise InputError(f"Give the device's own values of {missing} as `actual`.")
    evidence, findings = Evidence(recording), functools.partial(catalog.findings, recording)
    return Explanation(
        recording,
        {name: blame(evidence, name, own, goldens.get(name), rtol, atol, findings) for name, own in actuals.items()},
    )


def _arrays(recording: Recording, role: str, given: Any) -> dict[str, np.ndarray]:
    outputs = [tensor.name for tensor in recording.outputs]
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        if len(outputs) != 1:
            raise InputError(f"Say which output `{role}` is, by name: this run has {outputs}.")
        given = {outputs[0]: given}
    arrays = {}
    for name, value in given.items():
        if name not in outputs and name not in recording.expected:
            raise InputError(f"{role} names {name!r}, which is not an output of this run. {nearest(name, outputs)}")
        try:
            arrays[name] = _array(recording.tensors[name], value, may_round=role == "golden")
        except InputError as error:
            raise InputError(f"{role} {name}: {error}") from None
    return arrays


def _array(tensor: Tensor, value: Any, *, may_round: bool) -> np.ndarray:
    """In the output's dtype, and its shape as the caller sees it."""
    dtype = tensor.spec.dtype
    spec = TensorSpec(tensor.for_caller(np.broadcast_to(0, tensor.spec.shape)).shape, dtype)
    if isinstance(value, str | os.PathLike):
        value = read_tensor(os.fspath(value), spec)
    if not hasattr(value, "shape") or isinstance(value, TensorSpec):
        raise InputError("this holds no values. Give an array, a .bin file or a .npy file.")
    array = value if isinstance(value, np.ndarray) else as_array(value)  # a golden array may well be float64
    mismatch = f"it is {array.dtype.name}{list(array.shape)}, but the output is {spec}"
    squeezed = tuple(length for length in spec.stored_shape if length != 1)
    if array.squeeze().shape not in (squeezed, (spec.nbytes // dtype.itemsize,)):
        raise InputError(f"{mismatch}. Give it in that shape, or flat.")
    array = floats_from_bits(array, dtype)
    if array.dtype != dtype.numpy:
        if not ("float" in array.dtype.name if dtype.floating else array.dtype.kind in "iub"):
            raise InputError(f"{mismatch}. If it holds the raw bits, save them as a .bin file.")
        with np.errstate(all="ignore"):
            given, array = array, array.astype(dtype.numpy)
        if not (may_round and dtype.floating) and not np.array_equal(array.astype(given.dtype), given, equal_nan=True):
            raise InputError(f"{mismatch}, which cannot hold these values.")
    return np.asarray(array).reshape(spec.stored_shape)
