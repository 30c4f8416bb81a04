"""tgather: PTO's TGATHER tile instruction, in its mask, index and compare forms."""

from collections.abc import Mapping

import numpy as np

from vizkit.inputs.samples import Contents, given
from vizkit.inputs.tensor_specs import empty
from vizkit.launching.operator import Job, Operator, Staged, TilingData
from vizkit.operators.tgather import checks, kernel, reference, rules, samples, tiling
from vizkit.operators.tgather.examples import EXAMPLES
from vizkit.operators.tgather.picture import picture
from vizkit.operators.tgather.rules import COMPARE, INDEX, MASK
from vizkit.trace import Expected


def _zeros(job: Job) -> np.ndarray:
    return np.zeros(tuple(tiling.axes(job).values()), np.uint32)


def _stage(job: Job, tensors: Mapping[str, Contents], data: TilingData) -> Staged:
    src, key, notes = job.specs["src"], rules.form(job), []
    if key == COMPARE:
        passed = reference.hits(tensors["src"].array(), tensors["threshold"].array(), job.attributes["cmp"])
        counts, k = passed.sum(axis=1), rules.row_width(job)
        if (over := np.flatnonzero(counts > k)).size:
            notes.append(
                f"Row {over[0]} has {counts[over[0]]} hits and dst has room for k = {k}. Nothing clamps them, so the "
                "surplus runs into what follows; the reference keeps the first k."
            )
        return Staged({**tensors, "dst": tensors.get("dst") or given(_zeros(job)), "tiling": data}, notes=notes)
    if key == INDEX:
        indices = tensors["indices"].array()
        if (outside := np.argwhere((indices < 0) | (indices >= src.size))).size:
            notes.append(
                f"indices{outside[0].tolist()} is {indices[tuple(outside[0])]}, outside src's {src.size:,} elements "
                f"({len(outside):,} in all). The kernel does not check, and reads whichever UB bytes lie there."
            )
    return Staged({**tensors, "dst": empty(tuple(tiling.axes(job).values()), src.dtype), "tiling": data}, notes=notes)


def _reference(job: Job, arrays: Mapping[str, np.ndarray]) -> Expected:
    src, key = arrays["src"], rules.form(job)
    if key == MASK:
        kept = reference.by_mask(src, job.attributes["pattern"]).ravel()
        values = np.concatenate([kept, np.zeros(src.size - kept.size, src.dtype)])
        return Expected(values.reshape(src.shape), promised=(np.arange(src.size) < kept.size).reshape(src.shape))
    if key == INDEX:
        values, inside = reference.by_index(src, arrays["indices"])
        return Expected(values, promised=inside)
    passed = reference.hits(src, arrays["threshold"], job.attributes["cmp"])
    return Expected(reference.by_comparison(passed, arrays.get("dst", _zeros(job)), job.attributes["offset"] or 0))


OPERATOR = Operator(
    name="tgather",
    summary="Picks elements out of a small matrix: "
    "every second or fourth, those that a list names, or those that pass a test.",
    difficulty=1,
    tensors=("src",),
    optional_tensors=("indices", "threshold", "dst"),
    attributes={"pattern": None, "cmp": None, "k": None, "offset": None},
    output="dst",
    examples=EXAMPLES,
    tidy=rules.tidy,
    check=rules.check,
    tile=tiling.tile,
    axes=tiling.axes,
    signature=tiling.signature,
    share=tiling.share,
    least_steps=tiling.least_steps,
    notes=tiling.notes,
    kernels={MASK: kernel.by_mask, INDEX: kernel.by_index, COMPARE: kernel.by_comparison},
    draws=samples.draws,
    stage=_stage,
    reference=_reference,
    checks=(checks.index_range,),
    picture=picture,
)
