"""scatter_pa_cache: writing keys into a paged-attention cache."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from vizkit.inputs.samples import Contents
from vizkit.launching.operator import Job, Operator, Staged, TilingData
from vizkit.machine.dtypes import DType, int32, int64
from vizkit.operators.scatter_pa_cache import alibi, checks, inputs, normal, rope, samples, steps, tiling
from vizkit.operators.scatter_pa_cache.examples import EXAMPLES
from vizkit.operators.scatter_pa_cache.inputs import COMPRESSION, Mode, mode_of
from vizkit.operators.scatter_pa_cache.picture import picture
from vizkit.operators.scatter_pa_cache.reference import scatter_pa_cache
from vizkit.operators.scatter_pa_cache.remarks import remarks
from vizkit.operators.scatter_pa_cache.slab import slab
from vizkit.trace import Expected

_INDICES = ("slot_mapping", *COMPRESSION)


def _with_indices(kernel: Callable[..., None], dtype: DType) -> Callable[..., None]:
    """As in upstream's dispatcher, the tiling key and not the tensor says how wide an index is."""

    @functools.wraps(kernel)
    def dispatch(**arguments: Any) -> None:
        typed = {name: value.reinterpret_cast(dtype) for name, value in arguments.items() if name in _INDICES}
        kernel(**arguments | typed)

    return dispatch


def _stage(job: Job, tensors: Mapping[str, Contents], data: TilingData) -> Staged:
    mode = mode_of(job)
    used = {name: tensor for name, tensor in tensors.items() if mode is not Mode.NORMAL or name not in COMPRESSION}
    options = {"fix_suffix": bool(job.attributes["fix_suffix"])} if mode is Mode.ROPE else {}
    indices = {name: tensor.array() for name, tensor in used.items() if name in _INDICES}
    arguments = {**used, "tiling": data, **options}
    return Staged(arguments, notes=remarks(job, indices), least_steps=steps.from_indices(job, indices))


def _reference(job: Job, arrays: Mapping[str, np.ndarray]) -> Expected:
    return Expected(scatter_pa_cache(**arrays))


OPERATOR = Operator(
    name="scatter_pa_cache",
    summary="Copies each new token's attention key into its slot in a cache of pages, whole or compressed.",
    difficulty=5,
    tensors=("key", "key_cache", "slot_mapping"),
    optional_tensors=COMPRESSION,
    attributes={"cache_mode": "Norm", "fix_suffix": False, "key_dtype": None},
    output="key_cache",
    family="950",
    examples=EXAMPLES,
    tidy=inputs.tidy,
    check=inputs.check,
    tile=tiling.tile,
    axes=tiling.axes,
    divides="slot_mapping",
    signature=tiling.signature,
    share=tiling.share,
    least_steps=steps.from_shapes,
    notes=tiling.notes,
    kernels={
        tiling.tiling_key(mode, dtype.itemsize, fits): _with_indices(kernel, dtype)
        for mode, module in ((Mode.NORMAL, normal), (Mode.ROPE, rope), (Mode.ALIBI, alibi))
        for dtype in (int32, int64)
        for fits, kernel in ((False, module.chunked), (True, module.fully_loaded))
    },
    draws=samples.draws,
    stage=_stage,
    reference=_reference,
    slab=slab,
    checks=(checks.slot_range, checks.row_range),
    picture=picture,
)
