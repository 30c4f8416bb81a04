"""The general checks, together with those of the operator that made the trace."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from vizkit.analysis.checks import Check, check
from vizkit.analysis.checks.findings import Finding
from vizkit.launching.registry import operators
from vizkit.trace import Recording

_KNOWN: WeakKeyDictionary[Recording, tuple[Finding, ...]] = WeakKeyDictionary()


def findings(recording: Recording) -> tuple[Finding, ...]:
    """Worked out once for each recording, since the player and the command line both ask."""
    if recording not in _KNOWN:
        _KNOWN[recording] = tuple(check(recording, _operator_checks(recording)))
    return _KNOWN[recording]


def _operator_checks(recording: Recording) -> Iterable[Check]:
    operator = operators().get(recording.operator) if recording.operator else None
    return operator.checks if operator else ()
