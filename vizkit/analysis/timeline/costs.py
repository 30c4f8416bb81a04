"""How many cycles each event holds its pipe, on an A2 or A3 vector core. docs/timeline.md names the sources."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Real

import numpy as np

from vizkit.errors import InputError, nearest
from vizkit.isa import Form, declared
from vizkit.isa.layout import REPEAT
from vizkit.trace import Recording


@dataclass(frozen=True, kw_only=True)
class Costs:
    """The constants that published figures disagree on. Rates are bytes a cycle, and the rest are cycles."""

    copy_setup: float = 21
    load_rate: float = 25
    store_rate: float = 28
    gm_rate: float = 800  # for the whole chip
    scalar_access: float = 11

    @classmethod
    def given(cls, costs: Mapping[str, float]) -> "Costs":
        known = [field.name for field in fields(cls)]
        for name, value in costs.items():
            if name not in known:
                raise InputError(f"The timeline has no cost {name}. {nearest(name, known)}")
            if not isinstance(value, Real) or not 1e-3 <= value <= 1e6:
                raise InputError(f"The cost {name} must be a number from 0.001 to 1,000,000, got {value!r}.")
        return cls(**costs)


_BANK_PERIOD = 2 * REPEAT


def gm_bytes(recording: Recording) -> np.ndarray:
    """The bytes that each event copies from or to GM."""
    gm_side = {"copy_in": 1, "copy_out": 0}
    return recording.per_event(
        [form.operands[gm_side[form.kind]].layout.nbytes if form.kind in gm_side else 0 for form in recording.forms]
    )


def slowed_by_sharing(form: Form, cycles: int) -> bool:
    """Whether a call that took these cycles, at the usual costs, is a load that one core alone would do sooner."""
    if form.kind != "copy_in":
        return False
    return cycles > math.ceil(Costs.copy_setup + form.operands[1].layout.nbytes / Costs.load_rate)


def durations(recording: Recording, sharers: np.ndarray, costs: Costs) -> np.ndarray:
    """`sharers` is, for each block, how many cores use GM while it runs."""
    forms = recording.forms
    cycles = recording.per_event([declared(form).cost.cycles(form) for form in forms], np.float64)

    saving = recording.per_event([declared(form).cost.saved_across_banks(form) for form in forms])
    banked = np.flatnonzero(saving)
    first, second = (recording.operands.address[recording.first_operand[banked] + at] for at in (1, 2))
    cycles[banked] -= saving[banked] * ((first - second) % _BANK_PERIOD == REPEAT)

    nbytes = gm_bytes(recording)
    loads, stores = (
        recording.per_event([form.kind == kind for form in forms], bool) for kind in ("copy_in", "copy_out")
    )
    load_rates = np.minimum(costs.load_rate, costs.gm_rate / np.maximum(sharers, 1))
    cycles[loads] = costs.copy_setup + nbytes[loads] / load_rates[recording.columns.block[loads]]
    cycles[stores] = costs.copy_setup + nbytes[stores] / costs.store_rate
    cycles[recording.scalar_runs] = costs.scalar_access * np.diff(recording.first_hit)
    return np.ceil(cycles).astype(np.int64)
