"""TGATHER: indices into a padded tile, and a filter built from its two instructions."""

from typing import Any

import numpy as np

import vizkit
from vizkit import asc
from vizkit.asc import pto
from vizkit.course.checker import Case, Exercise, distinct
from vizkit.course.kernels.shorthand import sync
from vizkit.course.kernels.workbench import on_workbench


@asc.jit
def transpose(
    src: asc.GlobalAddress, indices: asc.GlobalAddress, dst: asc.GlobalAddress, rows: int, cols: int, pitch: int
) -> None:
    turned, turned_pitch = (cols, rows), asc.ceildiv(rows, 8) * 8
    src_tile = pto.Tile(src.dtype, rows, pitch, valid=(rows, cols))
    index_tile = pto.Tile(indices.dtype, cols, turned_pitch, valid=turned)
    dst_tile = pto.Tile(dst.dtype, cols, turned_pitch, valid=turned)
    tmp_tile = pto.Tile(indices.dtype, cols, turned_pitch, valid=turned)
    address = 0
    for tile in (src_tile, index_tile, dst_tile, tmp_tile):
        pto.TASSIGN(tile, address)
        address += tile.nbytes

    pto.TLOAD(src_tile, pto.GlobalTensor(src, (rows, cols)))
    pto.TLOAD(index_tile, pto.GlobalTensor(indices, turned))
    sync("MTE2_V")
    pto.TGATHER(dst_tile, src_tile, index_tile, tmp_tile)
    sync("V_MTE3")
    pto.TSTORE(pto.GlobalTensor(dst, turned), dst_tile)


def _transposing(rows: int, cols: int, pitch: int) -> Case:
    def run(transposing_indices: Any) -> vizkit.Trace:
        src, indices = distinct((rows, cols)), np.asarray(transposing_indices(rows, cols, pitch))
        if indices.shape != (cols, rows) or indices.dtype.kind not in "iu":
            raise vizkit.InputError(f"Return integers of shape {(cols, rows)}, not {indices.dtype} {indices.shape}.")
        tensors = {"src": src, "indices": indices.astype(np.int32), "dst": vizkit.empty((cols, rows), src.dtype)}
        arguments = {**tensors, "rows": rows, "cols": cols, "pitch": pitch}
        return vizkit.launch(transpose, arguments, chip=vizkit.Chip(cores=1, ub_bytes=4096), expected={"dst": src.T})

    return Case(f"{rows} x {cols} at pitch {pitch}", run)


def _all_on_the_vector_unit(trace: vizkit.Trace) -> str | None:
    kinds = [event.kind for event in trace.events]
    if "scalar" in kinds or kinds.count("vector") > 2:
        return "The result is right, but use two vector instructions at most, and no get_value or set_value."
    return None


def _filtering(count: int, limit: float) -> Case:
    def run(values_above: Any) -> vizkit.Trace:
        values = distinct(count) / 2
        x = np.pad(values, (0, -count % 64), constant_values=9999)
        bits = asc.uint8, x.size // 8
        return on_workbench(lambda *tensors: values_above(*tensors, count, limit), x, values[values > limit], bits=bits)

    return Case(f"{count} values, above {limit}", run, _all_on_the_vector_unit)


EXERCISES = (
    Exercise(
        "transpose_by_index",
        ("transposing_indices",),
        [_transposing(3, 5, 8), _transposing(8, 8, 8), _transposing(5, 13, 24), _transposing(11, 2, 16)],
        (
            "An index counts elements of the tile's capacity, unused ones too. Which number is src[1, 0]?",
            "src[r, c] is element r * pitch + c, and it belongs at [c, r] of the indices.",
        ),
    ),
    Exercise(
        "values_above",
        ("values_above",),
        [_filtering(64, 26.5), _filtering(21, 7.0), _filtering(150, 60.25), _filtering(5, -1.0)],
        (
            "The compare form runs GatherMask over a table of positions. Run it over src itself, with bits as pattern.",
            "The two counts differ: compare_scalar needs a multiple of 64, and gather_mask must not see the padding.",
            "Compare asc.ceildiv(count, 64) * 64 lanes with asc.CMPMODE.GT, then give gather_mask the true count.",
        ),
    ),
)
