"""What every sort shares: the order of scores, and which places an undefined score puts in doubt."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vizkit.isa.feeds import Feed
from vizkit.isa.form import Operand, Rules
from vizkit.isa.memory import Mark

_BEYOND_FLOAT32 = 1e300


class Contents(NamedTuple):
    """What an operand holds as a form is about to run."""

    values: np.ndarray
    marks: np.ndarray  # one for each lane


def contents(rules: Rules, operands: Sequence[Operand]) -> list[Contents]:
    """Of the operands that a form lists in `ranks`. A stored form has no bytes, and gets zeros."""
    total = sum(operand.layout.nbytes for operand in operands)
    steering, found, start = np.frombuffer(rules.steering or bytes(2 * total), np.uint8), [], 0
    for operand in operands:
        data, marks = steering[start : start + 2 * operand.layout.nbytes].reshape(2, -1)
        found.append(Contents(data.view(operand.dtype.numpy), marks.reshape(-1, operand.dtype.itemsize).max(axis=1)))
        start += 2 * operand.layout.nbytes
    return found


def sort_keys(scores: np.ndarray, is_largest: bool = True) -> np.ndarray:
    """Keys that rise from the first place to the last. NaN comes first in either direction, even before infinity."""
    with np.errstate(invalid="ignore"):
        wide = np.clip(scores.astype(np.float64), -_BEYOND_FLOAT32, _BEYOND_FLOAT32)
    return np.where(np.isnan(wide), -np.inf, -wide if is_largest else wide)


def ranked(scores: np.ndarray, is_largest: bool = True) -> np.ndarray:
    """For rows of scores, the flat position of the one that takes each place. Equal scores keep their order."""
    rows, width = scores.shape
    return np.argsort(sort_keys(scores, is_largest), axis=1, kind="stable") + width * np.arange(rows)[:, None]


def doubts(operand: int, marks: np.ndarray, result_lanes: int, result: int = 0) -> list[Feed]:
    """An undefined score could take any place in its row, so it steers all the `result_lanes` that the row gives."""
    rows = np.flatnonzero((marks > Mark.DEFINED).any(axis=1))
    if not rows.size:
        return []
    culprits = rows * marks.shape[1] + marks[rows].argmax(axis=1)
    lanes = (rows[:, None] * result_lanes + np.arange(result_lanes)).ravel()
    return [Feed(operand, lanes, culprits.repeat(result_lanes), steers=True, result=result)]
