"""Calls that the vendor's library carries out as several instructions."""

from collections.abc import Iterator
from contextlib import contextmanager

from vizkit.sim.core import Core
from vizkit.sim.running import current


@contextmanager
def grouped(name: str) -> Iterator[Core]:
    """Events inside have `name` as their parent. The outermost group wins: that is the call the kernel made."""
    core = current()
    if core.group >= 0:
        yield core
        return
    core.group = len(core.recorder.groups)
    core.recorder.groups.append(name)
    core.resume()
    try:
        yield core
    finally:
        core.group = -1
    core.resume()


def order_pipes(core: Core, *flags: str) -> None:
    """Set each flag and wait for it, under the lowest free id."""
    for flag in flags:
        event_id = core.flags.fetch(flag)
        core.flags.set(flag, event_id)
        core.flags.wait(flag, event_id)
