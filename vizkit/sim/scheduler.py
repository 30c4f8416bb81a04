"""Runs blocks one after another, each as far as its next SyncAll."""

from collections.abc import Callable, Sequence

import numpy as np
from greenlet import getcurrent, greenlet

from vizkit.hardware.chips import Chip
from vizkit.sim.budget import Budget
from vizkit.sim.core import Core
from vizkit.sim.recorder import Recorder
from vizkit.sim.running import BlockStopped, running_core


def run_blocks(
    recorder: Recorder, chip: Chip, blocks: Sequence[int], block_dim: int, budget: Budget, body: Callable[[], object]
) -> tuple[int, ...]:
    """Run `body` once as each block. Returns the blocks that hung or ran away."""
    scheduler, stopped = getcurrent(), []

    def run(core: Core) -> None:
        running_core.set(core)
        try:
            with np.errstate(all="ignore"):  # kernels compute on padding, and the hardware does not complain
                body()
        except BlockStopped:
            core.stopped = True
            stopped.append(core.block)
        except Exception as error:
            tile = core.tile if core.tile >= 0 else recorder.tile_of_last_event(core.block)
            error.add_note(f"in block {core.block} of {block_dim}, tile {tile}")
            raise
        core.finish()

    def advance(core: Core, task: greenlet) -> bool:
        """Whether the block now waits at a SyncAll."""
        if budget.spent and not task:
            stopped.append(core.block)
            return False
        core.resume()
        task.switch(core)
        recorder.flush()
        budget.after_turn(task.dead, core.stopped)
        return not task.dead

    cores = (Core(recorder, chip, block, block_dim, scheduler.switch, budget.tick) for block in blocks)
    waiting = [(core, task) for core in cores if advance(core, task := greenlet(run))]
    while len(waiting) == len(blocks):
        waiting = [(core, task) for core, task in waiting if advance(core, task)]
    absent = sorted(set(blocks) - {core.block for core, _ in waiting})
    for core, task in waiting:
        core.fault("sync-all-not-reached", absent=absent)
        task.throw(BlockStopped)
    return tuple(sorted(stopped))
