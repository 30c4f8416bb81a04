"""The expected values of a run: the whole reference, or for a few blocks of a large launch only what they wrote."""

import dataclasses
import functools
from collections.abc import Callable, Mapping

import numpy as np

from vizkit.analysis.mismatch import NOT_COMPARED
from vizkit.inputs.limits import TENSOR_BYTES, admit_whole
from vizkit.inputs.samples import SMALL_BYTES, Contents, Sample
from vizkit.launching.operator import Job, Operator, Staged
from vizkit.launching.parts import Rows
from vizkit.trace import Expected, Recording, Tensor
from vizkit.trace.tables import Parts


def expect(
    recording: Recording, operator: Operator, job: Job, contents: Mapping[str, Contents], staged: Staged
) -> None:
    """Give a recording its operator's reference, which runs only when someone asks."""
    tensors = recording.tensors
    nbytes = sum(tensor.spec.nbytes for tensor in tensors.values())
    whole = functools.partial(_whole, operator, job, contents, staged)
    if recording.partial and operator.slab is not None and nbytes > SMALL_BYTES:
        recording.expectations = lambda: {operator.output: _in_parts(operator, job, tensors, lambda: whole().values)}
    elif recording.partial and (excuse := too_large_to_compare(nbytes)):
        recording.notes += (excuse,)
    else:
        recording.expectations = lambda: {operator.output: whole()}


def too_large_to_compare(nbytes: int) -> str:
    """A note for a trace of some blocks whose reference would need more whole tensors than the limit allows."""
    if nbytes <= TENSOR_BYTES.value:
        return ""
    subject = f"{NOT_COMPARED}, which needs whole tensors: they take"
    return TENSOR_BYTES.exceeded(nbytes, subject)


def _whole(operator: Operator, job: Job, contents: Mapping[str, Contents], staged: Staged) -> Expected:
    def as_called(name: str) -> np.ndarray:
        if name in staged.swapped and isinstance(contents[name], Sample):
            return staged.arguments[name].array().swapaxes(*staged.swapped[name])
        return contents[name].array()

    if (output := staged.arguments.get(operator.output)) is not None:
        admit_whole(operator.output, output.spec.nbytes)
    expected = operator.reference(job, {name: as_called(name) for name in contents})
    if axes := staged.swapped.get(operator.output):
        promised = None if expected.promised is None else expected.promised.swapaxes(*axes)
        return dataclasses.replace(expected, known=expected.values.swapaxes(*axes), promised=promised)
    return expected


def _in_parts(operator: Operator, job: Job, tensors: Mapping[str, Tensor], whole: Callable[[], np.ndarray]) -> Expected:
    assert operator.slab is not None
    inputs = {name: Rows(tensor.contents) for name, tensor in tensors.items() if tensor.contents is not None}
    written, pieces = tensors[operator.output].written_spans, {}
    for span in written or [range(1)]:  # the tolerances come with a result, so there must be one
        first, arrays, attributes = operator.slab(job, inputs, span)
        part = operator.reference(dataclasses.replace(job, attributes={**job.attributes, **attributes}), arrays)
        pieces[span] = part.part(range(span.start - first, span.stop - first))
    return dataclasses.replace(part, known=Parts(pieces if written else {}, whole))
