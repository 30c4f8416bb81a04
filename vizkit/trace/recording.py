"""Everything that one launch did. Checks, timelines and pictures are functions of this."""

from functools import cached_property

from vizkit.isa import Form
from vizkit.trace.exact_forms import ExactForms, replay_exact_forms
from vizkit.trace.stored_recording import StoredRecording


class Recording(StoredRecording):
    """What is stored, and what replay adds to it."""

    @cached_property
    def exact(self) -> ExactForms:
        """Use this in place of `forms` for layouts, feeds, params and problems, which may depend on data."""
        return replay_exact_forms(self)

    def form(self, event: int) -> Form:
        """The event's form as it ran."""
        stored = self.forms[self.columns.form[event]]
        return stored if stored.steered_by is None else self.exact.forms[self.exact.rows[event]]
