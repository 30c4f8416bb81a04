"""Runs blocks one after another, each as far as its next SyncAll."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from greenlet import getcurrent, greenlet

from vizkit.machine.chips import Chip
from vizkit.sim.core import Core, Meeting
from vizkit.sim.division import kernel_arithmetic
from vizkit.sim.event_log import BlockStopped
from vizkit.sim.pointers import GlobalAddress
from vizkit.sim.recorder import Recorder
from vizkit.sim.running import running_core
from vizkit.sim.step_limit import Budget


def run_blocks(
    recorder: Recorder,
    chip: Chip,
    blocks: Sequence[int],
    block_dim: int,
    budget: Budget,
    body: Callable[[], object],
    workspace: GlobalAddress | None,
) -> tuple[int, ...]:
    """Run `body` once as each block. Returns the blocks that hung or ran away."""
    scheduler, stopped = getcurrent(), []
    waiting: dict[Meeting, dict[int, tuple[Core, greenlet]]] = defaultdict(dict)  # and then by block

    def run(core: Core) -> None:
        running_core.set(core)
        core.workspace = workspace
        try:
            with kernel_arithmetic():
                body()
        except BlockStopped:
            core.stopped = True
            stopped.append(core.block)
        except Exception as error:
            tile = core.tile if core.tile >= 0 else recorder.tile_of_last_event(core.block)
            error.add_note(f"in block {core.block} of {block_dim}, tile {tile}")
            raise
        core.finish()

    def advance(core: Core, task: greenlet) -> None:
        if budget.spent and not task:
            stopped.append(core.block)
            return
        core.resume()
        meeting = task.switch(core)
        recorder.flush()
        budget.after_turn(task.dead, core.stopped)
        if not task.dead:
            waiting[meeting][core.block] = core, task

    def absent(meeting: Meeting) -> list[int]:
        return sorted(block for block in blocks if block < meeting.blocks and block not in waiting[meeting])

    for block in blocks:
        advance(Core(recorder, chip, block, block_dim, scheduler.switch, budget.tick), greenlet(run))
    while complete := next((meeting for meeting in waiting if not absent(meeting)), None):
        for core, task in waiting.pop(complete).values():
            advance(core, task)
    for meeting, members in waiting.items():
        missing = absent(meeting)
        for core, task in members.values():
            core.fault("sync-all-not-reached", absent=missing)
            task.throw(BlockStopped)
    return tuple(sorted(stopped))
