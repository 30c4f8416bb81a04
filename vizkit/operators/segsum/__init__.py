"""segsum: the decay matrix of Mamba-2."""

from collections.abc import Mapping

import ml_dtypes
import numpy as np

from vizkit.inputs.samples import Contents, Draw
from vizkit.inputs.tensor_specs import empty
from vizkit.launching.operator import Job, Operator, Staged, TilingData
from vizkit.launching.parts import Rows, Slab, rows_under
from vizkit.operators.segsum import kernel, tiling
from vizkit.operators.segsum.examples import EXAMPLES
from vizkit.operators.segsum.picture import picture
from vizkit.operators.segsum.reference import segsum
from vizkit.trace import Expected


def _draws(job: Job, supplied: Mapping[str, Contents], seed: int) -> dict[str, Draw]:
    # Logarithms of decays, so y stays between 0 and 1.
    return {"x": lambda generator, first, count: generator.uniform(-0.2, 0, count)}


def _stage(job: Job, tensors: Mapping[str, Contents], data: TilingData) -> Staged:
    x = job.specs["x"]
    return Staged({**tensors, "y": empty((*x.shape, x.shape[-1]), x.dtype), "tiling": data})


def _reference(job: Job, arrays: Mapping[str, np.ndarray]) -> Expected:
    # Exp is not bit-exact, and the kernel rounds ties away from zero: allow the last place.
    limits = ml_dtypes.finfo(arrays["x"].dtype)
    return Expected(segsum(arrays["x"]), rtol=max(float(limits.eps), 1e-6), atol=float(limits.smallest_subnormal))


def _slab(job: Job, inputs: Mapping[str, Rows], span: range) -> Slab:
    size = job.specs["x"].shape[-1]
    batches = rows_under(span, size**2)
    return Slab(batches.item(0) * size**2, {"x": inputs["x"].take(batches, size)})


OPERATOR = Operator(
    name="segsum",
    summary="Turns each vector into a triangle of exponentiated running sums: "
    "how much of each earlier token Mamba-2 remembers.",
    difficulty=3,
    tensors=("x",),
    output="y",
    examples=EXAMPLES,
    check=tiling.check,
    tile=tiling.tile,
    axes=tiling.axes,
    signature=tiling.signature,
    share=tiling.share,
    least_steps=tiling.least_steps,
    notes=tiling.notes,
    kernels={tiling.SQUARE_TILES: kernel.square_tiles, tiling.WHOLE_ROWS: kernel.whole_rows},
    draws=_draws,
    stage=_stage,
    reference=_reference,
    slab=_slab,
    picture=picture,
)
