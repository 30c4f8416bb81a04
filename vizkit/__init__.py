"""See inside an Ascend kernel, with no NPU and no CANN install."""

from vizkit import asc
from vizkit.api.functions import launch, load, plan, run
from vizkit.api.trace import Trace
from vizkit.hardware.chips import Chip, chip
from vizkit.hardware.errors import InputError
from vizkit.hardware.tensors import TensorSpec, empty

__all__ = ["Chip", "InputError", "TensorSpec", "Trace", "asc", "chip", "empty", "launch", "load", "plan", "run"]
