"""scatter_elements: combines updates into the slots of var that indices name."""

from collections.abc import Mapping

import numpy as np

from vizkit.inputs.dtype_text import parse_dtype
from vizkit.launching.operator import Job, Operator
from vizkit.launching.parts import Rows, Slab, rows_under
from vizkit.operators.scatter_elements import checks, host, kernel, notes, rules, shares, tiling
from vizkit.operators.scatter_elements.examples import EXAMPLES
from vizkit.operators.scatter_elements.picture import picture
from vizkit.operators.scatter_elements.reference import scatter_elements
from vizkit.trace import Expected


def _reference(job: Job, arrays: Mapping[str, np.ndarray]) -> Expected:
    options = {name: value for name, value in job.attributes.items() if name != "granule"}
    stored = rules.Problem.of(job).dtype.numpy
    var, updates = arrays["var"].view(stored), arrays["updates"].view(stored)
    return Expected(scatter_elements(var, arrays["indices"], updates, **options))


def _slab(job: Job, inputs: Mapping[str, Rows], span: range) -> Slab:
    """Rows do not affect each other. The host has already put the scatter axis last, and wrapped the indices."""
    problem = rules.Problem.of(job)
    rows = rows_under(span, problem.var_len)
    arrays = {
        name: each.take(rows if name == "var" else rows[rows < problem.rows], each.spec.shape[-1])
        for name, each in inputs.items()
    }
    return Slab(rows.item(0) * problem.var_len, arrays, {"axis": -1, "wrap_negative": False})


OPERATOR = Operator(
    name="scatter_elements",
    summary="Puts each update where its index points in a tensor, and replaces the old value or combines with it.",
    difficulty=4,
    tensors=("var", "indices", "updates"),
    attributes={"axis": 0, "reduction": "none", "include_self": True, "wrap_negative": False, "granule": rules.GRANULE},
    output="var",
    struct_goes_on=True,
    examples=EXAMPLES,
    tidy=rules.tidy,
    check=rules.check,
    tile=tiling.tile,
    axes=shares.axes,
    signature=shares.signature,
    share=shares.share,
    least_steps=shares.least_steps,
    notes=notes.from_shapes,
    kernels={key: kernel.instantiate(*map(parse_dtype, pair)) for pair, key in tiling.KEYS.items()},
    draws=host.draws,
    stage=host.stage,
    reference=_reference,
    slab=_slab,
    checks=(checks.index_range,),
    picture=picture,
)
