"""The operators that ship with vizkit: each has a reference, a tiler, kernels and examples, in a folder of its own."""

from vizkit.ops.checking import findings
from vizkit.ops.operator import Example, Operator
from vizkit.ops.planning import plan
from vizkit.ops.plans import Plan, Reservation, Share
from vizkit.ops.registry import operators
from vizkit.ops.running import run

__all__ = ["Example", "Operator", "Plan", "Reservation", "Share", "findings", "operators", "plan", "run"]
