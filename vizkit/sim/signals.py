"""The flags by which vector cores signal each other: CrossCoreSetFlag and CrossCoreWaitFlag."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from vizkit.isa.special import ALL_CORES, FLAG_IDS, partners
from vizkit.sim.conditions import Blocks, Condition
from vizkit.sim.core import Core
from vizkit.sim.event_log import BlockStopped, EventLog
from vizkit.sim.recorder import Recorder

_MOST_PENDING = 15  # what a flag's counter holds


@dataclass
class _Signals:
    sets: Counter[tuple[int, int, int]] = field(default_factory=Counter)  # by flag, mode and block
    # By flag and block, the mode and the number of each set that the block has not waited for.
    pending: dict[tuple[int, int], deque[tuple[int, int]]] = field(default_factory=lambda: defaultdict(deque))


_launches: WeakKeyDictionary[Recorder, _Signals] = WeakKeyDictionary()


@dataclass(eq=False)
class _AllSet(Condition):
    """Each of `blocks` has set a flag so many times."""

    signals: _Signals
    flag: int
    mode: int
    times: int
    blocks: list[int]

    def absent(self) -> list[int]:
        return [block for block in self.blocks if self.signals.sets[self.flag, self.mode, block] < self.times]

    def holds(self, blocks: Blocks) -> bool:
        return not self.absent()

    def report_hang(self, log: EventLog, blocks: Blocks) -> None:
        """The waiting block does, since only it knows its line."""


def set_flag(core: Core, mode: int, pipe: str, flag_id: int) -> None:
    signals, flag = _launches.setdefault(core.recorder, _Signals()), int(flag_id) % FLAG_IDS
    core.signal(("CrossCoreSetFlag", mode, pipe, flag_id))
    signals.sets[flag, mode, core.block] += 1
    pending = signals.pending[flag, core.block]
    pending.append((mode, signals.sets[flag, mode, core.block]))
    if len(pending) == _MOST_PENDING + 1:
        core.fault("signal-counter-full", most=_MOST_PENDING)


def wait_flag(core: Core, flag_id: int) -> None:
    """The wait is recorded when it ends, so that it comes after the sets that it takes."""
    signals, flag = _launches.setdefault(core.recorder, _Signals()), int(flag_id) % FLAG_IDS
    call, pending = ("CrossCoreWaitFlag", flag_id), signals.pending[flag, core.block]
    if not pending:
        core.signal(call)
        core.hang("signal-never-set", absent=[core.block])
    mode, times = pending.popleft()
    if mode == ALL_CORES and core.block_dim > core.chip.cores:
        core.signal(call)
        core.hang("more-blocks-than-cores")
    awaited = [block for block in partners(mode, core.block, core.block_dim) if block in core.recorder.traced]
    condition = _AllSet(signals, flag, mode, times, awaited)
    try:
        if condition.absent():
            core.wait(condition)
    except BlockStopped:
        core.resume()
        core.signal(call)
        core.hang("signal-never-set", absent=condition.absent())
    core.signal(call)
