"""Runs an operator: tile, stage the tensors, launch."""

from collections.abc import Iterable, Mapping
from typing import Any

from vizkit.errors import CodeError, InputError
from vizkit.inputs.limits import EVENTS, FEWER_BLOCKS, TENSOR_BYTES
from vizkit.inputs.samples import Contents, Given, Sample, given
from vizkit.inputs.tensor_specs import TensorSpec
from vizkit.launching.arguments import bind
from vizkit.launching.expecting import expect
from vizkit.launching.operator import Job, Operator, TilingData
from vizkit.launching.overrides import differences, override
from vizkit.launching.own_kernels import Function, run_kernel
from vizkit.launching.registry import find
from vizkit.machine.chips import Chip
from vizkit.sim.arguments import checked_seed, chosen_blocks
from vizkit.sim.launch import launch
from vizkit.trace import Recording


def run(
    target: Any,
    /,
    *,
    tiler: Function | None = None,
    reference: Function | None = None,
    chip: Chip | str | None = None,
    blocks: Iterable[int] | None = None,
    auto_sync: bool = True,
    seed: int = 0,
    tiling: Any = None,
    tiling_key: int | None = None,
    block_dim: int | None = None,
    **tensors_and_attrs: Any,
) -> Recording:
    """Trace an operator or a user's kernel. `tiling`, `tiling_key` and `block_dim` replace the tiler's values."""
    options: dict[str, Any] = {"blocks": blocks, "auto_sync": auto_sync, "seed": seed}
    if not isinstance(target, str):
        options |= {"tiling": tiling, "tiling_key": tiling_key, "block_dim": block_dim}
        return run_kernel(target, tensors_and_attrs, tiler=tiler, reference=reference, chip=chip, **options)
    operator = find(target)
    if tiler or reference:
        raise InputError(f"{target} has its own tiler and reference. To change its tiling, pass tiling=.")
    job, tensors = bind(operator, chip, tensors_and_attrs)
    chosen, _ = operator.tile(job)
    used, notes = override(operator, chosen, tiling, tiling_key, block_dim)
    changes = "; ".join(differences(chosen, used))
    traced = chosen_blocks(used.block_dim, blocks)[1]
    # A given tiling may make no sense, and is held to the limit as it runs.
    shares = [] if changes else [operator.share(job, used, block) for block in traced]
    _admit_steps(operator, [operator.least_steps(job, used, share) for share in shares])
    if blocks is None:
        nbytes = sum(spec.nbytes for spec in job.specs.values())
        TENSOR_BYTES.admit(nbytes, f"The inputs of {operator.name} take", FEWER_BLOCKS)
    else:
        options["blocks"] = traced
    contents = _contents(operator, job, tensors, checked_seed(seed))
    staged = operator.stage(job, contents, TilingData(**used.fields))
    if staged.least_steps:
        _admit_steps(operator, [staged.least_steps(used, share) for share in shares])
    try:
        recording = launch(
            operator.kernels[used.key],
            staged.arguments,
            block_dim=used.block_dim,
            chip=job.chip,
            family=operator.family,
            **options,
            title=operator.name,
            operator=operator.name,
            attributes=job.attributes,
            tiling=used,
            swapped=staged.swapped,
            notes=(*notes, *operator.notes(job, used), *staged.notes),
        )
    except (ZeroDivisionError, IndexError) as error:
        if not changes:
            raise
        # In C++ these have no defined result, so there is no behaviour to reproduce.
        failure = "divides by zero" if isinstance(error, ZeroDivisionError) else "reads past the end of a tiling array"
        raise CodeError(f"{operator.name}: the kernel {failure} with this tiling, where {changes}") from error
    expect(recording, operator, job, contents, staged)
    return recording


def _admit_steps(operator: Operator, steps: list[int]) -> None:
    """Refuse a launch whose traced blocks take at least so many steps each, if that would pass the limit."""
    alone = "That is so even with blocks=, so use a smaller shape; vizkit plan takes any size."
    EVENTS.admit(max(steps, default=0), f"One block of {operator.name} alone would take at least", alone)
    EVENTS.admit(sum(steps), f"{operator.name} would take at least", FEWER_BLOCKS)


def _contents(operator: Operator, job: Job, tensors: Mapping[str, Any], seed: int) -> dict[str, Contents]:
    """A private copy of each array, and seeded data for each TensorSpec."""
    supplied = {
        name: value if isinstance(value, Given | Sample) else given(value, name)
        for name, value in tensors.items()
        if not isinstance(value, TensorSpec)
    }
    draws = operator.draws(job, supplied, seed) if len(supplied) < len(tensors) else {}
    return {name: supplied.get(name) or Sample(spec, seed, draws.get(name), name) for name, spec in job.specs.items()}
