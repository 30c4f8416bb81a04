"""scatter_elements: who owns a slot, and what an index may name."""

from typing import Any

import numpy as np

import vizkit
from vizkit.course.checker import Case, Exercise, distinct

_TOY = vizkit.Chip(cores=4, ub_bytes=1024)


def _through_ub(trace: vizkit.Trace) -> str | None:
    scalar = (event for event in trace.events if event.kind == "scalar")
    if any(region.space == "GM" for event in scalar for region in (*event.reads, *event.writes)):
        return "The scalar unit touches GM. Copy into UB, and use get_value and set_value there."
    return None


def _histogram(slots: int, hits: int, piece_len: int) -> Case:
    def run(kernel: Any) -> vizkit.Trace:
        var, updates = 100 * distinct(slots), distinct(hits, seed=1)
        indices = np.random.default_rng(slots).integers(slots, size=hits, dtype=np.int32)
        indices[:4] = [slots - 1, 0, min(piece_len, slots - 1), 0]  # both ends, a piece's edge and a collision
        expected = var.copy()
        np.add.at(expected, indices, updates)
        tensors = {"var": var, "indices": indices, "updates": updates}
        arguments = {**tensors, "slots": slots, "hits": hits, "piece_len": piece_len}
        return vizkit.launch(kernel, arguments, block_dim=-(-slots // piece_len), chip=_TOY, expected={"var": expected})

    def demand(trace: vizkit.Trace) -> str | None:
        for block in trace.blocks:
            stores = (event for event in trace.events if event.block == block and event.kind == "copy_out")
            stored = sum(event.writes[0].nbytes for event in stores) // 4
            if stored != (owned := min(piece_len, slots - block * piece_len)):
                return f"Block {block} copies out {stored} elements, but its piece has {owned}."
        return _through_ub(trace)

    return Case(f"{slots} slots, {hits} updates, pieces of {piece_len}", run, demand)


def _guarded(label: str, width: int, positions: list[list[int]]) -> Case:
    def run(kernel: Any) -> vizkit.Trace:
        indices = np.array(positions, np.int32)
        rows, hits = indices.shape
        var, updates = distinct((rows, width)), 100 + distinct(indices.shape, seed=1)
        expected = var.copy()
        for (row, k), index in np.ndenumerate(indices):
            if -width <= index < width:
                expected[row, index] = updates[row, k]
        arguments = {"var": var, "indices": indices, "updates": updates, "rows": rows, "width": width, "hits": hits}
        return vizkit.launch(kernel, arguments, chip=_TOY, expected={"var": expected})

    return Case(label, run, _through_ub)


EXERCISES = (
    Exercise(
        "scatter_by_owner",
        ("histogram",),
        [_histogram(16, 8, 8), _histogram(21, 13, 8), _histogram(37, 30, 10), _histogram(5, 9, 7)],
        (
            "Turn the split round. Each block loads all of indices and updates, but only its own piece of var.",
            "The piece starts at first = block * piece_len, and has min(piece_len, slots - first) elements.",
            "An index names place index - first of the piece. Skip it unless 0 <= place < the piece's length.",
        ),
    ),
    Exercise(
        "scatter_guard",
        ("scatter_rows",),
        [
            _guarded("valid indices", 5, [[4, 0, 4], [2, 1, 3]]),
            _guarded("indices too large", 4, [[5, 0, 4], [3, 4, 2], [1, 900, 0]]),
            _guarded("negative indices", 7, [[-1, 2], [-7, -3], [5, -2]]),
            _guarded("indices too negative", 3, [[-4, 1, -900], [0, -4, 1], [-1, -6, 2]]),
        ],
        (
            "The starter asks whether the slot is inside the buffer. The next row is inside the buffer too.",
            "Test the index before row * width is added. First add width to a negative one, once; then"
            " skip it unless 0 <= index < width.",
        ),
    ),
)
