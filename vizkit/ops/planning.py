"""Plans a launch from shapes alone."""

from typing import Any

from vizkit.hardware.chips import Chip
from vizkit.ops.arguments import bind
from vizkit.ops.plans import Plan
from vizkit.ops.registry import find


def plan(name: str, *, chip: Chip | str | None = None, **tensors_and_attrs: Any) -> Plan:
    """The tiling that upstream's tiler would choose, why, and each block's share and buffers. No data is read."""
    operator = find(name)
    job, _ = bind(operator, chip, tensors_and_attrs)
    tiling, reason = operator.tile(job)
    return Plan(
        tiling.key,
        tiling.block_dim,
        tiling.fields,
        operator=operator.name,
        chip=job.chip,
        reason=reason,
        tensor=operator.divides or operator.output,
        axes=operator.axes(job),
        shares=tuple(operator.share(job, tiling, block) for block in range(tiling.block_dim)),
        notes=tuple(operator.notes(job, tiling)),
    )
