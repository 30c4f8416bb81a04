"""Four correct kernels in which every hand-over, offset and length has a name, so that one can be broken at a time."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

import vizkit
from tests.kernels import gm, ub
from vizkit import asc

TILE = 32


@dataclass
class Mutation:
    """Deletes the named step, or adds `shift` elements to the named number. It notes each site that it passes."""

    site: str = ""
    shift: int = 0
    once: bool = False  # shift only the second time, which is mostly far from a tensor's ends
    steps: dict = field(default_factory=dict)
    numbers: Counter = field(default_factory=Counter)

    def keeps(self, *names):
        self.steps |= dict.fromkeys(names)
        return self.site not in names

    def __call__(self, name, value):
        self.numbers[name] += 1
        return value + self.shift * (name == self.site and (self.numbers[name] == 2 or not self.once))

    def set(self, flag, event_id=0):
        if self.keeps(f"set {flag}", f"flag {flag}"):
            asc.set_flag(asc.HardEvent[flag.split()[0]], event_id)

    def wait(self, flag, event_id=0):
        if self.keeps(f"wait {flag}", f"flag {flag}"):
            asc.wait_flag(asc.HardEvent[flag.split()[0]], event_id)

    def sync(self, flag):
        self.set(flag)
        self.wait(flag)

    def hand_over(self, name, queue, tensor):
        if self.keeps(f"EnQue {name}", f"EnQue and DeQue {name}"):
            queue.enque(tensor)
        return queue.deque(asc.float32) if self.keeps(f"DeQue {name}", f"EnQue and DeQue {name}") else tensor

    def free(self, name, queue, tensor):
        if self.keeps(f"FreeTensor {name}"):
            queue.free_tensor(tensor)


def two_queues(m, slots):
    pipe, loaded, doubled = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1), asc.TQue(asc.TPosition.VECOUT, 1)
    pipe.init_buffer(loaded, slots, 4 * m("input slot length", TILE))
    pipe.init_buffer(doubled, slots, 4 * m("output slot length", TILE))
    return pipe, loaded, doubled


def double(m, result, tile, count):
    asc.muls(result[m("Muls dst offset", 0) :], tile[m("Muls src offset", 0) :], 2.0, m("Muls length", count))


def queues(m, x, y):
    """Two blocks each double four tiles, through double-buffered queues."""
    _pipe, loaded, doubled = two_queues(m, 2)
    for start in range(asc.get_block_idx() * 4 * TILE, (asc.get_block_idx() + 1) * 4 * TILE, TILE):
        tile = loaded.alloc_tensor(asc.float32)
        asc.data_copy(tile[m("load UB offset", 0) :], x[m("load GM offset", start) :], m("load length", TILE))
        tile, result = m.hand_over("input", loaded, tile), doubled.alloc_tensor(asc.float32)
        double(m, result, tile, TILE)
        m.free("input", loaded, tile)
        result = m.hand_over("output", doubled, result)
        asc.data_copy(y[m("store GM offset", start) :], result[m("store UB offset", 0) :], m("store length", TILE))
        m.free("output", doubled, result)


def flags(m, x, y):
    """One block doubles five tiles, in ping and pong buffers with flags placed by hand."""
    tiles, results = ([ub(4 * TILE * (first + side), TILE) for side in (0, 1)] for first in (0, 2))
    for turn in range(5):
        side, start = turn % 2, turn * TILE
        tile, result = tiles[side], results[side]
        if turn >= 2:
            m.wait("V_MTE2", side)
        asc.data_copy(tile[m("load UB offset", 0) :], x[m("load GM offset", start) :], m("load length", TILE))
        m.sync("MTE2_V")
        if turn >= 2:
            m.wait("MTE3_V", side)
        double(m, result, tile, TILE)
        if turn < 3:
            m.set("V_MTE2", side)
        m.sync("V_MTE3")
        asc.data_copy(y[m("store GM offset", start) :], result[m("store UB offset", 0) :], m("store length", TILE))
        if turn < 3:
            m.set("MTE3_V", side)


def tails(m, x, y):
    """Two blocks each double 75 elements, the last 11 as a ragged tail, with DataCopyPad."""
    _pipe, loaded, doubled = two_queues(m, 1)
    first, no_fill = asc.get_block_idx() * 75, asc.DataCopyPadExtParams(asc.float32)
    for start in range(first, first + 75, TILE):
        count = TILE if start + TILE <= first + 75 else m("tail length", first + 75 - start)
        tile, load = loaded.alloc_tensor(asc.float32), asc.DataCopyExtParams(1, 4 * m("load length", count))
        asc.data_copy_pad(tile[m("load UB offset", 0) :], x[m("load GM offset", start) :], load, no_fill)
        tile, result = m.hand_over("input", loaded, tile), doubled.alloc_tensor(asc.float32)
        double(m, result, tile, count)
        m.free("input", loaded, tile)
        result, store = m.hand_over("output", doubled, result), asc.DataCopyExtParams(1, 4 * m("store length", count))
        asc.data_copy_pad(y[m("store GM offset", start) :], result[m("store UB offset", 0) :], store)
        m.free("output", doubled, result)


def exchange(m, x, y, workspace):
    """Three blocks each double a tile into the workspace, meet at SyncAll, and store their neighbour's."""
    tile, result = ub(0, TILE), ub(4 * TILE, TILE)
    own, neighbour = (block % 3 * TILE for block in (asc.get_block_idx(), asc.get_block_idx() + 1))
    asc.data_copy(tile[m("load UB offset", 0) :], x[m("load GM offset", own) :], m("load length", TILE))
    m.sync("MTE2_V")
    double(m, result, tile, TILE)
    m.sync("V_MTE3")
    asc.data_copy(workspace[m("post GM offset", own) :], result[m("post UB offset", 0) :], m("post length", TILE))
    if m.keeps("SyncAll", f"SyncAll in block {asc.get_block_idx()}"):
        asc.sync_all()
    source = workspace[m("fetch GM offset", neighbour) :]
    asc.data_copy(tile[m("fetch UB offset", 0) :], source, m("fetch length", TILE))
    m.sync("MTE2_MTE3")
    asc.data_copy(y[m("store GM offset", neighbour) :], tile[m("store UB offset", 0) :], m("store length", TILE))


KERNELS = {queues: (2, 8 * TILE), flags: (1, 5 * TILE), tails: (2, 150), exchange: (3, 3 * TILE)}  # blocks, elements


def launch(body, mutation):
    block_dim, length = KERNELS[body]
    x = np.arange(1, length + 1, dtype=np.float32)
    outputs = {name: vizkit.empty(x.shape, x.dtype) for name in ("y", "workspace")[: 1 + (body is exchange)]}

    def kernel(x, y, workspace=None):
        body(mutation, *(gm(each) for each in (x, y, workspace) if each is not None))

    return vizkit.launch(kernel, {"x": x, **outputs}, block_dim=block_dim, expected={"y": 2 * x})


def is_right(trace):
    return trace.defined["y"].all() and np.array_equal(trace.outputs["y"], 2 * trace.inputs["x"])
