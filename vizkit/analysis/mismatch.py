"""Whether what a kernel left in GM is what was expected."""

import dataclasses
import math
from numbers import Real
from typing import NamedTuple

import numpy as np

from vizkit.hardware.errors import InputError
from vizkit.isa import Mark
from vizkit.sim.arguments import TOLERANCES
from vizkit.trace import Expected, Recording

_PIECE = 1 << 16


class Verdict(NamedTuple):
    matches: bool | None  # None if nothing was expected
    text: str


def differing(actual: np.ndarray, wanted: np.ndarray, rtol: float, atol: float) -> np.ndarray:
    """Which elements of two flat arrays are outside the tolerance. NaN equals NaN."""
    with np.errstate(all="ignore"):
        wrong = actual != wanted
        if wrong.any() and (actual.dtype.kind not in "iub" or rtol or atol):
            unequal = np.flatnonzero(wrong)
            pair = actual[unequal].astype(np.float64), wanted[unequal].astype(np.float64)
            wrong[unequal] = ~np.isclose(*pair, rtol, atol, equal_nan=True)
    return wrong


def check_tolerances(rtol: float | None, atol: float | None) -> None:
    for word, value in (("rtol", rtol), ("atol", atol)):
        if value is not None and not (isinstance(value, Real) and 0 <= value < math.inf):
            raise InputError(f"{word} is {value!r}, but a tolerance is a finite number of 0 or more, such as 1e-3.")


def tolerances(recording: Recording, name: str, rtol: float | None, atol: float | None) -> tuple[float, float]:
    """Those given, else those of the output's expected values, else the usual ones of its dtype."""
    check_tolerances(rtol, atol)
    own = recording.expected.get(name)
    usual = TOLERANCES.get(recording.tensors[name].spec.dtype.name, (0, 0)) if own is None else (own.rtol, own.atol)
    return float(usual[0] if rtol is None else rtol), float(usual[1] if atol is None else atol)


def with_tolerances(recording: Recording, rtol: float | None, atol: float | None) -> Recording:
    """The same run, held to its expected values more or less tightly."""
    expected = {
        name: Expected(own.values, *tolerances(recording, name, rtol, atol), own.promised)
        for name, own in recording.expected.items()
    }
    return dataclasses.replace(recording, expectations=lambda: expected)


def wrong_elements(recording: Recording, name: str) -> np.ndarray:
    """A mask in GM's layout, of promised elements only, and in a trace of some blocks only of those written.

    An undefined element is wrong whatever its bytes are.
    """
    tensor, expected = recording.tensors[name], recording.expected[name]
    actual, wanted, marks = (array.reshape(-1) for array in (tensor.values(), expected.values, tensor.marks()))
    wrong = np.zeros(actual.size, bool)
    for start in range(0, actual.size, _PIECE):  # in pieces, since whole temporaries cost more than the comparison
        piece = slice(start, start + _PIECE)
        judged = marks[piece] != Mark.FRESH if recording.partial else np.True_
        if judged.any():
            off = differing(actual[piece], wanted[piece], expected.rtol, expected.atol)
            wrong[piece] = (off | ~tensor.is_defined(marks[piece])) & judged
    wrong = wrong.reshape(tensor.spec.stored_shape)
    return wrong if expected.promised is None else wrong & expected.promised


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
