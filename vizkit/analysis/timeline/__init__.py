"""An estimate of when each event runs on each core's pipes."""

from vizkit.analysis.timeline.costs import Costs
from vizkit.analysis.timeline.estimate import Timeline, timeline
from vizkit.analysis.timeline.pipes import Stall

__all__ = ["Costs", "Stall", "Timeline", "timeline"]
