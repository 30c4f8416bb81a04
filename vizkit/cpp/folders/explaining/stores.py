"""The line that last wrote some bytes, followed back through copies of whole structs."""

from collections.abc import Sequence

from vizkit.cpp.folders.explaining.events import Event
from vizkit.cpp.folders.explaining.sites import Store
from vizkit.cpp.folders.results import Place


def last_setter(events: Sequence[Event], address: int, size: int, name: str = "") -> Place | None:
    """Memory is reused, so a store to a copy's source counts only if it is to a member of the same name."""
    found = None
    for event in reversed(events):
        if not isinstance(event.site, Store) or not event.address - size < address < event.address + event.size:
            continue
        is_own = event.size <= size
        if is_own and (found is None or event.site.target == name):
            return event.site.place
        found = found or event.site.place
        if is_own or not event.source:
            break
        address += event.source - event.address
    return found
