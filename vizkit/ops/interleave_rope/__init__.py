"""interleave_rope: rotary position embedding for interleaved pairs."""

from collections.abc import Mapping

import numpy as np

from vizkit.hardware.samples import Contents, Draw
from vizkit.hardware.tensors import Empty
from vizkit.ops.interleave_rope import kernel, tiling
from vizkit.ops.interleave_rope.examples import EXAMPLES
from vizkit.ops.interleave_rope.picture import picture
from vizkit.ops.interleave_rope.reference import interleave_rope
from vizkit.ops.operator import Job, Operator, Staged, TilingData
from vizkit.trace import Expected


def _draws(job: Job, supplied: Mapping[str, Contents], seed: int) -> dict[str, Draw]:
    def angles(first: int, count: int) -> np.ndarray:
        """The usual frequencies, repeated in both halves of a row. Rows are successive positions."""
        row, lane = np.divmod(np.arange(first, first + count), tiling.ROW)
        return (row + 1 + seed % 4096) * 10_000.0 ** (-(lane % tiling.HALF) / tiling.HALF)

    return {
        "cos": lambda generator, first, count: np.cos(angles(first, count)),
        "sin": lambda generator, first, count: np.sin(angles(first, count)),
    }


def _stage(job: Job, tensors: Mapping[str, Contents], data: TilingData) -> Staged:
    return Staged({**tensors, "y": Empty(job.specs["x"]), "tiling": data})


OPERATOR = Operator(
    name="interleave_rope",
    summary="Rotates the interleaved pairs of each 64-wide row by its position's angles, as DeepSeek's attention does.",
    tensors=("x", "cos", "sin"),
    output="y",
    examples=EXAMPLES,
    check=tiling.check,
    tile=tiling.tile,
    axes=tiling.axes,
    signature=tiling.signature,
    share=tiling.share,
    notes=tiling.notes,
    kernels={
        tiling.FIXED_SHAPE: kernel.fixed_shape,
        tiling.ONE_ANGLE_ROW: kernel.one_angle_row,
        tiling.SHORT_SEQUENCE: kernel.short_sequence,
        tiling.LONG_SEQUENCE: kernel.long_sequence,
    },
    draws=_draws,
    stage=_stage,
    reference=lambda job, arrays: Expected(interleave_rope(**arrays)),
    picture=picture,
)
