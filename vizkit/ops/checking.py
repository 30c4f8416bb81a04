"""The general checks, together with those of the operator that made the trace."""

from weakref import WeakKeyDictionary

from vizkit.analysis.checks import check
from vizkit.analysis.checks.findings import Finding
from vizkit.ops.registry import operators
from vizkit.trace import Recording

_KNOWN: WeakKeyDictionary[Recording, tuple[Finding, ...]] = WeakKeyDictionary()


def findings(recording: Recording) -> tuple[Finding, ...]:
    """Worked out once for each recording, since the player and the command line both ask."""
    if recording not in _KNOWN:
        operator = operators().get(recording.operator) if recording.operator else None
        _KNOWN[recording] = tuple(check(recording, operator.checks if operator else ()))
    return _KNOWN[recording]
