"""The memories: GM tensors, the slots of each block's own memories, and how to read each dtype."""

from collections import defaultdict
from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from vizkit.analysis.memory.first_dtypes import first_dtypes
from vizkit.isa import Mark
from vizkit.machine.description import GM
from vizkit.machine.dtypes import DType
from vizkit.trace import Buffer, Recording
from vizkit.trace.columns import DTYPE_IDS, HIT_DTYPES
from vizkit.views.scene.packing import Section


def slot_name(buffer: Buffer) -> str:
    return f"{buffer.name}#{buffer.slot}" if buffer.slots > 1 else buffer.name


def _describe(dtype: DType) -> dict[str, Any]:
    described: dict[str, Any] = {"name": dtype.name, "size": dtype.itemsize}
    if dtype.floating and dtype.itemsize == 1:
        values = np.arange(256, dtype=np.uint8).view(dtype.numpy).astype(np.float32).tolist()
        return described | {"encoding": "table", "table": [str(value).replace("inf", "Infinity") for value in values]}
    if dtype.floating:
        return described | {"encoding": "bfloat" if dtype.name == "bfloat16" else "float"}
    return described | {"encoding": "bytes" if "float" in dtype.name else "int" if dtype.numpy.kind == "i" else "uint"}


def computed_dtypes(recording: Recording) -> dict[int, str]:
    """For each buffer that vector and scalar instructions use as one dtype only, that dtype. Copies just move bytes."""
    shapes = [(form.kind == "vector", DTYPE_IDS[each.dtype.name]) for form in recording.forms for each in form.operands]
    first_shape = np.cumsum([0, *(len(form.operands) for form in recording.forms)])[recording.columns.form]
    shift = np.repeat(first_shape - recording.first_operand[:-1], np.diff(recording.first_operand))
    vector, dtypes = np.array(shapes, np.int64).reshape(-1, 2)[np.arange(shift.size) + shift].T
    used = np.zeros((len(recording.buffers), len(HIT_DTYPES)), bool)
    used[recording.operands.buffer[vector > 0], dtypes[vector > 0]] = True
    used[recording.hits.buffer, recording.hits.dtype] = True
    return {row: HIT_DTYPES[used[row].argmax()].name for row in np.flatnonzero(used.sum(axis=1) == 1).tolist()}


def buffer_dtypes(recording: Recording) -> dict[int, int]:
    """What to show each used buffer as."""
    return first_dtypes(recording) | {row: DTYPE_IDS[name] for row, name in computed_dtypes(recording).items()}


def _allotment(reserved: int, slots: list[dict[str, Any]], touched: Set[int], most_slots: int) -> dict[str, Any]:
    """What a block does with one of its memories. If its slots are too many, those that its steps touch are kept."""
    kept = sorted(slots, key=lambda slot: slot["row"] not in touched)[:most_slots] if len(slots) > most_slots else slots
    return {"reserved": reserved, "slots": sorted(kept, key=lambda slot: slot["address"]), "allSlots": len(slots)}


def section(recording: Recording, details: Mapping[int, str], touched: Set[int], most_slots: int) -> Section:
    """`details` says how much of each carried block the scene holds."""
    dtypes = buffer_dtypes(recording)
    slots: dict[tuple[int, str], list[dict[str, Any]]] = defaultdict(list)
    for row, buffer in enumerate(recording.buffers):
        if buffer.space != GM and buffer.block in details:
            dtype = dtypes.get(row, dtypes.get(row - buffer.slot, DTYPE_IDS["uint8"]))
            slot = {"name": slot_name(buffer), "address": buffer.address, "bytes": buffer.nbytes, "dtype": dtype}
            uses = {"used": row in dtypes, "borrowed": buffer.kind == "free"}
            slots[buffer.block, buffer.space].append(slot | {"row": row, **uses})
    traced, blocks = set(recording.blocks), []
    for block in range(len(recording.cores)):
        kind, allotments = recording.core_kind(block), []
        for memory in kind.memories:
            reserved = recording.reserved[memory.name].get(block, 0)
            allotments.append(_allotment(reserved, slots.get((block, memory.name), []), touched, most_slots))
        detail = details.get(block, "omitted" if block in traced else "untraced")
        blocks.append({"detail": detail, "kind": kind.name, "memories": allotments})
    tensors = [
        {
            "name": name,
            "shape": list(tensor.spec.stored_shape) or [1],
            "dtype": DTYPE_IDS[tensor.spec.dtype.name],
            "bytes": tensor.spec.nbytes,
            "mark": Mark.FRESH if tensor.contents is None else Mark.DEFINED,
        }
        for name, tensor in recording.tensors.items()
    ]
    described = [_describe(dtype) for dtype in HIT_DTYPES]
    return {"dtypes": described, "tensors": tensors, "blocks": blocks}
