"""Noticing that a block polls GM, so that it can stand aside until another block answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from vizkit.isa import Memory, Trait, declared
from vizkit.isa.control import CACHE_LINE, cleans_gm_cache
from vizkit.sim.conditions import Condition, EndlessPoll, GmBytes, GmChange, Snapshot, Turn
from vizkit.sim.guard import REPEATED_STEPS
from vizkit.sim.recorder import Recorder
from vizkit.trace import Poll
from vizkit.trace.columns import HIT_DTYPES

# Equal passes before a block stands aside. A counted loop that ends just then would pass for a poll, hence 19.
_PASSES, _PASSES_OF_A_KNOWN_POLL = 19, 1
_PROMPT_WAKINGS = 2  # a loop that goes on after these waits for several blocks, so it need not look after each


@dataclass
class LaunchPolls:
    """What the blocks of a launch have learned together."""

    gm: Sequence[Memory]  # by tensor
    cores: int  # in the whole launch
    partial: bool  # whether blocks are left out, which might have answered
    known: set[Poll]
    endless_lines: set[int] = field(default_factory=set)  # sources of scalar reads in loops that never end


class _Position(NamedTuple):
    """How much is pending in each of the recorder's tables."""

    events: int
    operands: int
    hits: int


class _Copy(NamedTuple):
    source: GmBytes
    destination: range
    line: int


class _Loop(NamedTuple):
    fetched: set[GmBytes]  # read afresh on each pass
    cached: set[GmBytes]  # read through a cache line that the loop never drops
    polls: frozenset[Poll]
    lines: set[int]  # the sources of its scalar reads


class PollWatcher:
    """Watches one block for a loop that uses the same addresses on every pass, and fetches some of them from GM.

    Such a loop is a poll if it ends as soon as those bytes change, or never.
    """

    def __init__(self, recorder: Recorder, launch: LaunchPolls, wait: Callable[[Condition], None]) -> None:
        self._recorder, self._launch, self._wait = recorder, launch, wait
        self._last_read: dict[tuple[int, int], tuple[int, int, int]] = {}  # a _Position, by buffer and address
        self._addresses: object = None  # those of the last pass
        self._passes = self._wakings = 0
        self._answered: frozenset[Poll] = frozenset()  # polls, unless the loop goes on

    def before_run(self, buffer: int, address: int) -> None:
        """A read is about to open a run of scalar accesses. Other blocks may run first."""
        recorder, place = self._recorder, (buffer, address)
        now = len(recorder.events.pending), len(recorder.operands.pending), len(recorder.hits.pending)
        before = self._last_read.get(place)
        if before is None:
            self._last_read[place] = now
        else:
            self._last_read = {place: now}  # so that no step is looked at twice
            self._after_pass(_Position(*before))

    def before_flush(self, repeated_steps: int) -> None:
        """The recorder's pending rows are about to go. The guard has seen nothing new for `repeated_steps`."""
        self._last_read.clear()
        if not repeated_steps:
            return
        loop = self._loop_since(_Position(0, 0, 0))
        endless = repeated_steps >= REPEATED_STEPS or loop.lines <= self._launch.endless_lines
        # Where blocks are left out no hang is claimed, so there is no need to be sure.
        if loop.fetched and (endless or self._launch.partial) and self._launch.cores > 1:
            self._give_up(loop)
        elif loop.cached and endless:
            self._launch.endless_lines |= loop.lines
            seen = Snapshot(self._launch.gm, loop.cached)
            self._wait(EndlessPoll(seen, min(loop.lines), stale_steps=repeated_steps))

    def after_turn(self) -> None:
        self._last_read.clear()

    def leave_loop(self) -> None:
        self._launch.known |= self._answered
        self._answered = frozenset()
        self._passes = self._wakings = 0

    def _after_pass(self, start: _Position) -> None:
        operands, hits = self._recorder.operands, self._recorder.hits
        addresses = set(operands.pending[start.operands :]), set(hits.pending_column("address", start.hits))
        if addresses != self._addresses:
            self._addresses = addresses
            self.leave_loop()
            return
        self._passes += 1
        self._answered = frozenset()
        patience_ended = self._passes == _PASSES
        if patience_ended or (self._passes == _PASSES_OF_A_KNOWN_POLL and (self._wakings or self._launch.known)):
            loop = self._loop_since(start)
            if loop.fetched and (patience_ended or self._wakings or loop.polls <= self._launch.known):
                self._stand_aside(loop)

    def _stand_aside(self, loop: _Loop) -> None:
        seen = Snapshot(self._launch.gm, loop.fetched)
        self._wait(GmChange(seen, Turn.SOON if self._wakings < _PROMPT_WAKINGS else Turn.LATE))
        if seen.changed():
            self._answered, self._passes = loop.polls, 0
            self._wakings += 1
        elif loop.lines <= self._launch.endless_lines:
            self._give_up(loop)
        else:  # no other block can run, so the loop goes on until it ends or the guard judges it
            self._passes = _PASSES

    def _give_up(self, loop: _Loop) -> None:
        self._launch.known |= loop.polls
        self._launch.endless_lines |= loop.lines
        line = min(poll.test_source for poll in loop.polls)
        self._wait(EndlessPoll(Snapshot(self._launch.gm, loop.fetched), line))

    def _loop_since(self, start: _Position) -> _Loop:
        tensors = len(self._launch.gm)
        copies, cleaned, cleans_all = self._copies_and_cleans(start)
        columns = ("buffer", "address", "dtype", "writes", "source")
        hits = set(zip(*(self._recorder.hits.pending_column(name, start.hits) for name in columns), strict=True))
        reads = [(row, at, HIT_DTYPES[dtype].itemsize, line) for row, at, dtype, writes, line in hits if not writes]
        fetched, cached, polls = set[GmBytes](), set[GmBytes](), set[Poll]()
        past_cache = self._lines_past_cache(start)
        tests = [(address, line) for row, address, _, line in reads if row >= tensors]
        for row, address, size, line in reads:
            if row < tensors and (cleans_all or (row, address // CACHE_LINE) in cleaned or line in past_cache):
                fetched.add(GmBytes(row, address, address + size))
                polls.add(Poll(row, line, line))
            elif row < tensors:
                cached.add(GmBytes(row, address, address + size))
        tested = [(copy, line) for copy in copies for address, line in tests if address in copy.destination]
        # If the scalar unit reads no copy's destination, the vector unit has worked on the flags in between.
        for copy, line in tested or [(copy, line) for copy in copies for _, line in tests]:
            fetched.add(copy.source)
            polls.add(Poll(copy.source.tensor, copy.line, line))
        return _Loop(fetched, cached, frozenset(polls), {line for *_, line in reads})

    def _lines_past_cache(self, start: _Position) -> set[int]:
        events, forms = self._recorder.events, self._recorder.forms
        calls = set(zip(*(events.pending_column(name, start.events) for name in ("form", "source")), strict=True))
        return {line for row, line in calls if declared(forms[row]).has(Trait.BYPASSES_CACHE)}

    def _copies_and_cleans(self, start: _Position) -> tuple[set[_Copy], set[tuple[int, int]], bool]:
        """The copies from GM, the cache lines that were dropped, and whether the whole cache was."""
        events, operands = self._recorder.events, self._recorder.operands
        places = zip(*(operands.pending_column(name, start.operands) for name in ("buffer", "address")), strict=True)
        copies, cleaned, cleans_all = set[_Copy](), set[tuple[int, int]](), False
        for row, line in zip(*(events.pending_column(name, start.events) for name in ("form", "source")), strict=True):
            form = self._recorder.forms[row]
            used = [(operand, *next(places)) for operand in form.operands]
            for operand, buffer, address in used:
                if cleans_gm_cache(form):
                    cleaned.add((buffer, address // CACHE_LINE))
                    cleans_all |= form.params["entire"]
                elif buffer < len(self._launch.gm) and operand.reads and not operand.writes:
                    result, _, target = used[0]
                    source = GmBytes(buffer, address + operand.layout.low, address + operand.layout.high)
                    copies.add(_Copy(source, range(target + result.layout.low, target + result.layout.high), line))
        return copies, cleaned, cleans_all
