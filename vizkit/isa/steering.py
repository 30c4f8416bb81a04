"""Forms whose wiring depends on data: the bytes of one operand, such as offsets or a bitmap, steer them.

A trace stores such a form without those bytes, so its size does not grow with them. Whoever runs the form, first the
core and later a replay, completes it from memory.
"""

from collections.abc import Sequence

from vizkit.isa.declaration import build
from vizkit.isa.form import Call, Form, Place
from vizkit.isa.layout import Layout
from vizkit.machine.description import Machine

_REMEMBERED_BYTES = 1 << 17
_BYTES_A_FORM = 256  # counted on top of its steering bytes, so that tiny ones are bounded too


class Steering:
    """Completes forms, and remembers the latest, since a loop often repeats its offsets."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._forms: dict[tuple[Call, bytes], Form] = {}
        self._nbytes = 0

    def complete(self, form: Form, places: Sequence[Place]) -> Form:
        """The form as it is about to run on these operands."""
        if form.steered_by is None:
            return form
        key = form.call, steering_bytes(form, places)
        if key not in self._forms:
            if self._nbytes > _REMEMBERED_BYTES:
                self._forms.clear()
                self._nbytes = 0
            self._forms[key] = build(form.call, self._machine, key[1])
            self._nbytes += len(key[1]) + _BYTES_A_FORM
        return self._forms[key]


def steering_bytes(form: Form, places: Sequence[Place]) -> bytes:
    assert form.steered_by is not None
    if form.ranks:
        return b"".join(_with_marks(form.operands[at].layout, places[at]) for at in form.ranks)
    place = places[form.steered_by]
    return place.memory.read(form.operands[form.steered_by].layout, place.address)[0].tobytes()


def _with_marks(layout: Layout, place: Place) -> bytes:
    data, marks = place.memory.read(layout, place.address)
    return data.tobytes() + (bytes(data.size) if marks is None else marks.tobytes())
