"""Whether what a kernel left in GM is what was expected."""

from typing import NamedTuple

import numpy as np

from vizkit.isa import Mark
from vizkit.trace import Expected, Recording, Tensor


class Verdict(NamedTuple):
    matches: bool | None  # None if nothing was expected
    text: str


def judged(recording: Recording, tensor: Tensor, expected: Expected) -> np.ndarray:
    """The elements to compare: those promised, and in a trace of some blocks only those that were written."""
    mask = np.ones(tensor.spec.stored_shape, bool) if expected.promised is None else expected.promised
    return mask & (tensor.marks() != Mark.FRESH) if recording.partial else mask


def differing(actual: np.ndarray, expected: Expected) -> np.ndarray:
    """Which elements are outside the tolerance. NaN equals NaN."""
    with np.errstate(all="ignore"):
        wrong = np.asarray(actual != expected.values)
        got, wanted = actual[wrong].astype(np.float64), expected.values[wrong].astype(np.float64)
        if actual.dtype.kind not in "iub" or expected.rtol or expected.atol:
            wrong[wrong.copy()] = ~np.isclose(got, wanted, expected.rtol, expected.atol, equal_nan=True)
    return wrong


def wrong_elements(recording: Recording, name: str) -> np.ndarray:
    """A mask in GM's layout. An undefined element is wrong whatever its bytes are."""
    tensor, expected = recording.tensors[name], recording.expected[name]
    return (differing(tensor.values(), expected) | ~tensor.defined()) & judged(recording, tensor, expected)


def verdict(recording: Recording) -> Verdict:
    if recording.stopped:
        return Verdict(False, f"block {recording.stopped[0]} did not finish")
    if not recording.expected:
        return Verdict(None, "no expected values")
    for name in recording.expected:
        wrong = wrong_elements(recording, name)
        if wrong.any():
            return Verdict(False, f"{name} differs from the reference in {wrong.sum():,} of {wrong.size:,} elements")
    where = " where the traced blocks wrote" if recording.partial else ""
    return Verdict(True, f"matches the reference{where}")
