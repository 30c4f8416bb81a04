"""Each event's form as it ran. Where data steered the wiring, replay supplies what the trace does not store."""

from typing import Any, NamedTuple

import numpy as np

from vizkit.isa import Form
from vizkit.isa.steering import Steering, steering_bytes
from vizkit.trace.replay import Replay, needed_events
from vizkit.trace.stored_recording import StoredRecording


class ExactForms(NamedTuple):
    forms: list[Form]  # the stored ones, then one for each distinct steering
    rows: np.ndarray  # for each event, its row of `forms`

    def per_event(self, by_form: Any, dtype: Any = np.int64) -> np.ndarray:
        """Spread one value a form over the events."""
        return np.asarray(by_form, dtype)[self.rows]


def replay_exact_forms(recording: StoredRecording) -> ExactForms:
    steered = np.flatnonzero(recording.per_event([form.steered_by is not None for form in recording.forms], bool))
    if not steered.size:
        return ExactForms(recording.forms, recording.columns.form)
    forms, rows = list(recording.forms), recording.columns.form.copy()
    replay, steering = Replay(recording, keep=()), Steering(recording.machine)
    found: dict[tuple[int, bytes], int] = {}
    for event in np.flatnonzero(needed_events(recording)[: steered[-1] + 1]).tolist():
        stored = forms[rows.item(event)]
        if stored.steered_by is None:
            replay.run(event)
            continue
        places = replay.places(event)
        key = rows.item(event), steering_bytes(stored, places)
        if key not in found:
            found[key] = len(forms)
            forms.append(steering.complete(stored, places))
        rows[event] = found[key]
        with np.errstate(all="ignore"):
            forms[found[key]].run(places, recording.columns.scalar.item(event))
    return ExactForms(forms, rows)
