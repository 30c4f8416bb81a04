"""Planning, running and sweeping an operator: one of the ports, or a user's kernel with its tiler."""

from vizkit.launching.operator import Example, Operator
from vizkit.launching.planning import plan
from vizkit.launching.plans import Plan
from vizkit.launching.running import run
from vizkit.launching.shares import Reservation, Share

__all__ = ["Example", "Operator", "Plan", "Reservation", "Share", "plan", "run"]
