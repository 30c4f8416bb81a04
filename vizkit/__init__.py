"""See inside an Ascend kernel, with no NPU and no CANN install."""

from vizkit import asc, testing
from vizkit.analysis.checks.findings import Finding
from vizkit.api.compare import compare
from vizkit.api.explore import explore
from vizkit.api.functions import check, compile_kernel, compile_operator, launch, load, plan, run, timeline
from vizkit.api.sweep import sweep
from vizkit.api.trace import Trace
from vizkit.errors import InputError
from vizkit.inputs.chip_text import chip
from vizkit.inputs.tensor_specs import TensorSpec, empty
from vizkit.machine.chips import Chip

__all__ = [
    "Chip",
    "Finding",
    "InputError",
    "TensorSpec",
    "Trace",
    "asc",
    "check",
    "chip",
    "compare",
    "compile_kernel",
    "compile_operator",
    "empty",
    "explore",
    "launch",
    "load",
    "plan",
    "run",
    "sweep",
    "testing",
    "timeline",
]
