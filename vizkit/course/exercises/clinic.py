"""The clinic: faults from the field, to repair."""

from typing import Any

import numpy as np

import vizkit
from vizkit.course.checker import Case, Exercise, distinct
from vizkit.course.kernels.copy_rows import copy_rows

_TOY = vizkit.Chip(cores=1, ub_bytes=1024)


def _lagging(count: int, lag: int, dtype: str) -> Case:
    def run(kernel: Any) -> vizkit.Trace:
        x = distinct(count + lag, dtype)
        arguments = {"x": x, "y": vizkit.empty((count,), dtype), "count": count, "lag": lag}
        return vizkit.launch(kernel, arguments, chip=_TOY, expected={"y": x[lag:] - x[:count]})

    return Case(f"{count} {dtype}, lag {lag}", run)


def _budgeting(rows: int, width: int, dtype: str, ub_bytes: int, fewest_tiles: int) -> Case:
    def run(tiler: Any) -> vizkit.Trace:
        x, chip = distinct((rows, width), dtype), vizkit.Chip(cores=1, ub_bytes=ub_bytes)
        tiling = {"rows": rows, "width": width, "tile_rows": tiler(vizkit.TensorSpec(x.shape, dtype), chip)}
        return vizkit.launch(
            copy_rows, {"x": x, "y": vizkit.empty(x.shape, dtype), **tiling}, chip=chip, expected={"y": x}
        )

    def demand(trace: vizkit.Trace) -> str | None:
        tiles = sum(event.kind == "copy_in" for event in trace.events)
        return (
            f"The copy is right, but takes {tiles} tiles where {fewest_tiles} would do."
            if tiles > fewest_tiles
            else None
        )

    return Case(f"{rows} x {width} {dtype}, {ub_bytes} B of UB", run, demand)


def _caching(slots: list[int], capacity: int) -> Case:
    def run(kernel: Any) -> vizkit.Trace:
        key, cache = distinct((len(slots), 16), "float16"), -distinct((capacity, 16), "float16")
        expected = cache.copy()
        for row, slot in zip(key, slots, strict=True):
            if slot in range(capacity):
                expected[slot] = row
        arguments: dict[str, Any] = {"key": key, "slots": np.array(slots, np.int32), "cache": cache}
        arguments |= {"tokens": len(slots), "capacity": capacity}
        return vizkit.launch(kernel, arguments, chip=_TOY, expected={"cache": expected})

    return Case(f"slots {slots} of {capacity}", run)


def _adding(n: int) -> Case:
    def run(kernel: Any) -> vizkit.Trace:
        x = distinct((n, 8))
        arguments = {"x": x, "y": vizkit.empty((8,), x.dtype), "n": n}
        return vizkit.launch(kernel, arguments, chip=_TOY, expected={"y": x.sum(axis=0)})

    return Case(f"n = {n}", run)


EXERCISES = (
    Exercise(
        "clinic_window",
        ("lagged_difference",),
        [
            _lagging(16, 8, "float32"),
            _lagging(16, 1, "float32"),
            _lagging(13, 3, "float32"),
            _lagging(21, 8, "float16"),
        ],
        (
            "An operand in UB must start on a multiple of 32 bytes. An address in GM need not.",
            "Load twice, into two buffers: once from gm(x), and once from gm(x)[lag:].",
        ),
    ),
    Exercise(
        "clinic_budget",
        ("rows_per_tile",),
        [
            _budgeting(14, 16, "float16", 512, fewest_tiles=1),
            _budgeting(14, 17, "float16", 512, fewest_tiles=2),
            _budgeting(20, 9, "float32", 640, fewest_tiles=2),
            _budgeting(30, 3, "float32", 320, fewest_tiles=3),
            _budgeting(16, 24, "float32", 768, fewest_tiles=2),
        ],
        (
            "How many bytes of UB does a row of 17 float16 take, when each row is a burst of its own?",
            "Round the row's bytes up to a multiple of 32 before you divide: -(-row_bytes // 32) * 32.",
        ),
    ),
    Exercise(
        "clinic_slots",
        ("store_keys",),
        [_caching([5, 2, 0, 3], 6), _caching([4, -1, 0, -1], 6), _caching([6, 5, -3], 6), _caching([-1, 9, 11], 10)],
        (
            "The finding names the element of slots that steered the address. Which values does the contract allow?",
            "Skip the token unless 0 <= slot < capacity. Keep going afterwards: real tokens may follow it.",
        ),
    ),
    Exercise(
        "clinic_add_n",
        ("add_n",),
        [_adding(8), _adding(9), _adding(1), _adding(21)],
        (
            "The limit is on the slots at one position, however small they are. UB has room to spare.",
            "Use one queue. Either pass the inputs through it one by one, or give it one slot of n * 32 bytes"
            " and put input i at tile[i * 8:].",
        ),
    ),
)
