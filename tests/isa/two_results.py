"""An instruction for tests alone, with two results and scratch: it reverses src, and sums each of its rows of 8."""

from unittest.mock import patch

import numpy as np

import vizkit
from tests.isa import bench
from vizkit.isa import INSTRUCTIONS, Bursts, Feed, Instruction, Operand
from vizkit.isa.costs import PerRepeat
from vizkit.isa.feeds import GroupFeed
from vizkit.isa.parts import Dtypes, Overlap, Use, Wiring, no_scratch
from vizkit.isa.registers import NO_REGISTERS
from vizkit.isa.vector import VectorForm
from vizkit.machine.dtypes import float32
from vizkit.sim.running import current


def _build(rules, rows: int):
    lanes, whole = np.arange(8 * rows), Bursts(32 * rows)
    return VectorForm(
        rules.name,
        operands=(
            Operand("dst", "write", float32, whole),
            Operand("src", "read", float32, whole),
            Operand("sums", "write", float32, Bursts(4 * rows)),
            Operand("work", "scratch", float32, Bursts(32)),
        ),
        compute=lambda src: (src[::-1], src.reshape(rows, 8).sum(axis=1)),
        wiring=lambda: [Feed(1, lanes, lanes[::-1]), GroupFeed(1, np.arange(rows), lanes // 8, result=2)],
    )


PARTS = {
    "name": "ReverseAndSum",
    "summary": "reverses src, and sums its rows",
    "operands": {"dst": Use.RESULT, "src": Use.SOURCE, "sums": Use.RESULT, "work": Use.SCRATCH},
    "dtypes": Dtypes("float32"),
    "build": _build,
    "wiring": Wiring.FIXED,
    "registers": NO_REGISTERS,
    "overlap": Overlap.APART,
    "scratch": no_scratch,
    "cost": PerRepeat(100, 7),
    "caption": "reverses {src} into {dst}, and sums its rows into {sums.name}.",
}


def declared(**changed):
    return patch.dict(INSTRUCTIONS, ReverseAndSum=Instruction(**PARTS | changed))


def run(dst="dst", sums="sums", defined_rows=8):
    """On 8 rows. `dst` and `sums` name the buffers that get those results."""

    def body(**tensors):
        vizkit.asc.data_copy(tensors["src"], tensors["gm"], 8 * defined_rows)
        vizkit.asc.pipe_barrier(vizkit.asc.PipeID.PIPE_ALL)
        current().issue(("ReverseAndSum", 8), [tensors[name] for name in (dst, "src", sums, "work")])

    arrays = {"dst": bench.full(64), "sums": bench.full(8), "work": bench.full(8)}
    return bench.run(body, gm=bench.iota(64), src=vizkit.empty((64,), "float32"), **arrays)
