"""What can be said about a launch from shapes alone."""

from collections.abc import Mapping
from dataclasses import dataclass

from vizkit.hardware.chips import Chip
from vizkit.trace import Tiling


@dataclass(frozen=True)
class Reservation:
    """One UB buffer: `slots` slots of `slot_bytes` each, and what it holds."""

    name: str
    slot_bytes: int
    holds: str
    slots: int = 1

    @property
    def nbytes(self) -> int:
        return self.slots * self.slot_bytes


@dataclass(frozen=True)
class Share:
    """One block's part of the work.

    `ranges` is a box in the plan's `axes`; the block has the whole of any axis that is not named. It works through
    that box in `tiles` tiles. A full tile has `tile_len` elements and the last has `tail_len`. `buffers` are in the
    order of their UB addresses.
    """

    block: int
    ranges: Mapping[str, range]
    tiles: int
    tile_len: int
    tail_len: int
    buffers: tuple[Reservation, ...]

    @property
    def ub_bytes(self) -> int:
        return sum(buffer.nbytes for buffer in self.buffers)


@dataclass(frozen=True, kw_only=True)
class Plan(Tiling):
    """An operator's tiling, with why its key was chosen and what each block will do.

    The blocks divide up the tensor named `tensor`, seen with the named `axes` (neighbouring axes may be merged).
    `notes` tell of host-side steps, and of upstream's quirks that will spoil this launch's result.
    """

    operator: str
    chip: Chip
    reason: str
    tensor: str
    axes: Mapping[str, int]
    shares: tuple[Share, ...]
    notes: tuple[str, ...]

    @property
    def budget(self) -> tuple[Reservation, ...]:
        """The buffers of the block that reserves the most."""
        return max(self.shares, key=lambda share: share.ub_bytes).buffers

    @property
    def idle_cores(self) -> int:
        return max(0, self.chip.cores - self.block_dim)
