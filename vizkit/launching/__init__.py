"""The operators that ship with vizkit: each has a reference, a tiler, kernels and examples, in a folder of its own."""

from vizkit.launching.checking import findings
from vizkit.launching.operator import Example, Operator
from vizkit.launching.planning import plan
from vizkit.launching.plans import Plan, Reservation, Share
from vizkit.launching.registry import operators
from vizkit.launching.running import run

__all__ = ["Example", "Operator", "Plan", "Reservation", "Share", "findings", "operators", "plan", "run"]
