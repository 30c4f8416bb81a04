"""An index that leaves its row. It often stays inside the buffer, where no bounds check can see it."""

from collections.abc import Iterator

import numpy as np

from vizkit.analysis import words
from vizkit.analysis.checks.evidence import Evidence
from vizkit.analysis.checks.findings import Finding
from vizkit.inputs.samples import Given
from vizkit.launching.ports import indices


def index_range(evidence: Evidence) -> Iterator[Finding]:
    accesses, tensors = evidence.accesses, evidence.recording.tensors
    if not isinstance(tensors["indices"].contents, Given):  # drawn in range, and need not be made to see that
        return
    var, given = tensors["var"], indices.values(evidence, "indices")
    length, item = var.spec.shape[-1], var.spec.dtype.itemsize
    stores = np.flatnonzero(accesses.writes & indices.in_buffers(evidence, "var"))

    def judge(use: indices.Use) -> tuple[bool, str]:
        if not use.steered:
            return False, "No tile owns that column, so the kernel skips its update."
        write = use.steered[-1]
        buffer = accesses.buffer_of(write)
        offset = int(accesses.low[write]) - buffer.address
        if not 0 <= offset < buffer.nbytes:
            return True, f"Nothing checks it, so its update lands outside {buffer.name}."
        for store in stores[np.searchsorted(stores, write) :][:1]:
            address = accesses.low[store] + offset // accesses.dtype_of(write).itemsize * item
            if address < accesses.high[store]:
                victim = f"on {words.element(var, address // item)}" if address < var.spec.nbytes else "beyond var"
                return True, f"Nothing stops it, so its update lands {victim}."
        return (
            False,
            f"Nothing checks it. In this run its update lands in the unused end of {buffer.name}, and is lost.",
        )

    uses = indices.scalar_uses(evidence, "indices", (given < 0) | (given >= length), "calcIndices32Buf")
    yield from indices.report(evidence, "indices", f"outside 0 to {length - 1:,}", uses, judge)
