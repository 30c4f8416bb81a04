"""The steps that a scene leaves out, but that must be replayed for those that it carries to find the right bytes."""

import mmap

import numpy as np

from vizkit.views.scene.choice import Choice

_PIECE = 1 << 16


class _Wanted:
    """A flag for each byte of a memory. An anonymous map costs only the pages that are touched."""

    def __init__(self, size: int) -> None:
        self.size, self.flags = size, mmap.mmap(-1, max(1, size), access=mmap.ACCESS_COPY)
        self.useless: set[tuple[int, int]] = set()  # strided writes, by shape and address, that met no wanted byte

    def any(self, low: int, high: int) -> bool:
        return high > 0 and self.flags.find(b"\1", max(low, 0), high) >= 0

    def set(self, low: int, high: int, wanted: bool) -> None:
        low, high = max(low, 0), min(high, self.size)
        if low < high:
            self.flags[low:high] = bytes([wanted]) * (high - low)
        if wanted:
            self.useless.clear()


def _candidates(choice: Choice) -> np.ndarray:
    """The accesses that can matter: loads of what the launch writes, and the writes that may lie behind them."""
    run, accesses, positions = choice.run, choice.run.accesses, choice.run.access_positions
    carried = choice.carried[positions]
    written = np.unique(accesses.buffer[accesses.in_gm & accesses.writes])
    reads_back = accesses.reads & np.isin(accesses.buffer, written)
    if (reads_back & carried).any() or reads_back[np.isin(accesses.block, run.block[choice.resumes])].any():
        writes = accesses.writes & (~accesses.in_gm | np.isin(accesses.buffer, np.unique(accesses.buffer[reads_back])))
        return np.flatnonzero(np.where(carried, reads_back, writes) & (positions <= choice.positions[-1]))
    last_resume = np.full(len(run.recording.cores), -1)
    last_resume[run.block[choice.resumes]] = choice.resumes
    return np.flatnonzero(accesses.writes & ~accesses.in_gm & ~carried & (positions < last_resume[accesses.block]))


def prelude(choice: Choice, most: int | None) -> np.ndarray | None:
    """Their positions, or None if there are more than `most`. It walks back from what the windows read."""
    if choice.everything or not choice.positions.size:
        return np.arange(0)
    run, accesses = choice.run, choice.run.accesses
    memories, positions = accesses.memory, run.access_positions
    wanted: dict[int, _Wanted] = {}
    strided = [None if each.layout.contiguous else each.layout for each in accesses.operands] + [None]

    def wanted_in(memory: int) -> _Wanted:
        if memory not in wanted:
            wanted[memory] = _Wanted(run.memories.sizes.item(memory))
        return wanted[memory]

    def spans(row: int) -> list[list[int]]:
        if (layout := strided[accesses.shape.item(row)]) is None:
            return [[accesses.low.item(row), accesses.high.item(row)]]
        return list((layout.spans() + accesses.address[row]).tolist())

    def mark(row: int, flag: bool) -> None:
        flags = wanted_in(memories.item(row))
        for low, high in spans(row):
            flags.set(low, high, flag)

    def meets(flags: _Wanted, row: int) -> bool:
        """For a write whose bounds hold a wanted byte: whether it does itself."""
        if (key := (accesses.shape.item(row), accesses.address.item(row))) in flags.useless:
            return False
        if any(flags.any(low, high) for low, high in spans(row)):
            return True
        flags.useless.add(key)
        return False

    needed, resumes, rows = list[int](), choice.resumes.tolist(), _candidates(choice)[::-1]
    for start in range(0, rows.size, _PIECE):
        piece = rows[start : start + _PIECE]
        columns = (positions[piece], memories[piece], accesses.low[piece], accesses.high[piece])
        table = (piece, choice.carried[columns[0]], *columns)
        for row, carried, position, memory, low, high in zip(*(each.tolist() for each in table), strict=True):
            while resumes and resumes[-1] > position:  # a window opens on all of its block's memories
                for local in map(wanted_in, run.memories.of_block(run.block.item(resumes.pop()))):
                    local.set(0, local.size, True)
            if carried:
                mark(row, True)
            elif (flags := wanted.get(memory)) and flags.any(low, high) and meets(flags, row):
                if needed and needed[-1] == position:
                    continue
                needed.append(position)
                own = [row] if accesses.hit[row] >= 0 else accesses.of_event(accesses.event.item(row)).tolist()
                for touches, flag in ((accesses.writes, False), (accesses.reads, True)):
                    for each in own:
                        if touches[each]:
                            mark(each, flag)
                if most is not None and len(needed) > most:
                    return None
    return np.array(needed[::-1], np.int64)
