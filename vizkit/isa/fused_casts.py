"""Instructions that combine two sources and narrow the result, rounding half to even and saturating integers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vizkit.isa.addressing import Extent, select_lanes
from vizkit.isa.binding import BINARY_LANES, Binding, Tensor
from vizkit.isa.costs import UNMEASURED
from vizkit.isa.declaration import Instruction, declare
from vizkit.isa.form import Form, Rules
from vizkit.isa.parts import Dtypes, Overlap, ReservedScratch, Use, Wiring
from vizkit.isa.registers import MASK_AND_MODE, Register, Registers
from vizkit.isa.rounding import convert
from vizkit.isa.vector import VectorForm
from vizkit.machine.dtypes import DTYPES, float16, float32

_SCRATCH_LANES = 2048  # AddDeqRelu keeps this many sums at most in the reserved end of UB


class _Fused(NamedTuple):
    formula: str
    combine: Callable[[np.ndarray, np.ndarray], np.ndarray]
    targets: dict[str, str]  # by the sources' dtype
    is_scaled: bool = False


_AFTER_RELU = {"float32": "float16", "float16": "int8", "int16": "int8"}
_FUSED = {
    "AddReluCast": _Fused("max({src0} + {src1}, 0)", lambda left, right: np.maximum(left + right, 0), _AFTER_RELU),
    "SubReluCast": _Fused("max({src0} - {src1}, 0)", lambda left, right: np.maximum(left - right, 0), _AFTER_RELU),
    "MulCast": _Fused("{src0} * {src1}", np.multiply, {"float16": "int8 uint8"}),
    "AddDeqRelu": _Fused("max(({src0} + {src1}) * scale, 0)", np.add, {"int32": "float16"}, is_scaled=True),
}


def _fused(rules: Rules, target_name: str, source_name: str, extent: Extent, scale_bits: int | None = None) -> Form:
    """`scale_bits` is the float16 that SetDeqScale set."""
    fused, target, source = _FUSED[rules.name], DTYPES[target_name], DTYPES[source_name]
    rules.takes(source)
    targets = fused.targets.get(source_name, "").split()
    if targets and target_name not in targets:
        rules.report(f"{rules.name} narrows {source} to {' or '.join(targets)}, and dst is {target}")
    lanes = select_lanes(rules, extent, max(source.itemsize, target.itemsize), ("dst", "src0", "src1"))
    params = {"dtype": target_name, "src_dtype": source_name, **lanes.params}
    if fused.is_scaled:
        if scale_bits is None:
            rules.report(f"{rules.name} multiplies by a scale that is not set; call SetDeqScale first")
        params["deq_scale"] = 1.0 if scale_bits is None else float16.from_bits(scale_bits)

    def compute(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        if fused.is_scaled:
            values = np.maximum(fused.combine(left, right).astype(np.float64) * params["deq_scale"], 0)
        else:
            values = fused.combine(left.astype(np.float32), right.astype(np.float32))
        is_integer = target.numpy.kind in "iu"
        return convert(values, float32, target, "CAST_RINT") if is_integer else values.astype(target.numpy)

    return VectorForm(
        rules.name,
        params=params,
        operands=(
            lanes.operand(0, "dst", "write", target),
            lanes.operand(1, "src0", "read", source),
            lanes.operand(2, "src1", "read", source),
        ),
        compute=compute,
        repeats=lanes.repeats,
        repeat_lanes=lanes.enabled.size,
    )


def _scratch(form: Form, family: str) -> ReservedScratch | None:
    if family == "950" or "deq_scale" not in form.params:
        return None
    return ReservedScratch(0, 4 * min(form.operands[0].lanes, _SCRATCH_LANES), "For its sums")


def _instruction(name: str, fused: _Fused) -> Instruction:
    parameters = Tensor("dst"), Tensor("src0", "U"), Tensor("src1", "U"), BINARY_LANES
    narrowings = "; ".join(f"{source} to {' or '.join(to.split())}" for source, to in fused.targets.items())
    scale = (Register.DEQ_SCALE,) if fused.is_scaled else ()
    return Instruction(
        name=name,
        summary=f"dst = {fused.formula.format(src0='src0', src1='src1')}, in a narrower dtype",
        operands={"dst": Use.RESULT, "src0": Use.SOURCE, "src1": Use.SOURCE},
        binding=Binding(parameters, python_by_hand=fused.is_scaled),
        dtypes=Dtypes(" ".join(fused.targets), note=f"as sources: {narrowings}"),
        build=_fused,
        wiring=Wiring.LANE_BY_LANE,
        registers=Registers(reads=(*MASK_AND_MODE, *scale), sets=MASK_AND_MODE),
        overlap=Overlap.SAME_LANES,
        scratch=_scratch,
        cost=UNMEASURED,
        caption=f"computes {fused.formula}, and writes {{lanes}} to {{dst}} as $dtype.",
    )


declare(*(_instruction(name, fused) for name, fused in _FUSED.items()))
