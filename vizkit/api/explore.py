"""The tiling explorer."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from vizkit.api.trace import Trace
from vizkit.machine.chips import Chip

if TYPE_CHECKING:
    from vizkit.views.explorer.widget import Explorer


def explore(
    target: str | Callable[..., object],
    /,
    tiler: Callable[..., Any] | None = None,
    chip: Chip | str | None = None,
    **values: Any,
) -> "Explorer":
    """Controls for an operator's call, or for your kernel's and its tiler's, beside the plan that they lead to.

    `values` are where the controls start: tensors, attributes, named sizes, `dtype`, `cores`, `ub`, `tiling`,
    `tiling_key`, `block_dim`, or an operator's `example`. Given no tensor, an operator starts at its first example.
    """
    from vizkit.views.explorer.settings import starting
    from vizkit.views.explorer.widget import Explorer

    return Explorer(starting(target, tiler, values if chip is None else {**values, "chip": chip}), Trace)
