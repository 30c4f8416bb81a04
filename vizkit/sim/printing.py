"""What a kernel prints, up to a limit for each launch."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from vizkit.sim.recorder import Recorder
from vizkit.sim.running import running_core

MOST_PRINTED = 1 << 20
CUT_OFF = "\n[The kernel printed more than 1 MiB. The rest is not shown.]\n"
_ENDLESS = 100_000  # calls of printf in a row


@dataclass
class _Printed:
    nbytes: int = 0
    in_a_row: int = 0
    after: tuple[int, int, int] = (0, 0, 0)  # the block, and the counts of events and hits


_launches: WeakKeyDictionary[Recorder, _Printed] = WeakKeyDictionary()


def kernel_print(text: str) -> None:
    """A loop that does nothing but print stops its block, as other endless loops do."""
    core = running_core.get(None)
    if core is None:
        print(text, end="")
        return
    printed = _launches.setdefault(core.recorder, _Printed())
    room, data = MOST_PRINTED - printed.nbytes, text.encode(errors="replace")
    if room >= 0:
        print(text if len(data) <= room else data[:room].decode(errors="ignore") + CUT_OFF, end="")
    printed.nbytes += len(data)

    now = core.block, core.recorder.event_count, core.recorder.hit_count
    printed.in_a_row = printed.in_a_row + 1 if now == printed.after else 1
    printed.after = now
    if printed.in_a_row == _ENDLESS:
        core.signal(("Stop",))
        core.hang("endless-printing", times=_ENDLESS)
