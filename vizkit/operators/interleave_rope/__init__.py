"""interleave_rope: rotary position embedding for interleaved pairs."""

from collections.abc import Mapping

import numpy as np

from vizkit.inputs.samples import Contents, Draw
from vizkit.inputs.tensor_specs import Empty
from vizkit.launching.operator import Job, Operator, Staged, TilingData
from vizkit.launching.parts import Rows, Slab, rows_under
from vizkit.operators.interleave_rope import kernel, tiling
from vizkit.operators.interleave_rope.examples import EXAMPLES
from vizkit.operators.interleave_rope.picture import picture
from vizkit.operators.interleave_rope.reference import interleave_rope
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


def _slab(job: Job, inputs: Mapping[str, Rows], span: range) -> Slab:
    (_, heads, length, _), angle_rows = job.specs["x"].shape, job.specs["cos"].shape[2]
    rows = rows_under(span, tiling.ROW)
    angles = rows // (heads * length) * angle_rows + rows % angle_rows
    arrays = {name: each.take(rows if name == "x" else angles, tiling.ROW) for name, each in inputs.items()}
    return Slab(rows.item(0) * tiling.ROW, arrays)


OPERATOR = Operator(
    name="interleave_rope",
    summary="Turns each pair of numbers in a row by an angle that tells a token's position, "
    "as DeepSeek's attention does.",
    difficulty=2,
    tensors=("x", "cos", "sin"),
    output="y",
    examples=EXAMPLES,
    check=tiling.check,
    tile=tiling.tile,
    axes=tiling.axes,
    signature=tiling.signature,
    share=tiling.share,
    least_steps=tiling.least_steps,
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
    slab=_slab,
    picture=picture,
)
