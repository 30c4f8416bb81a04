"""What a launch did: events in columns, replay, and the files that hold them."""

from vizkit.trace.events import Event, Events, Hit, Region
from vizkit.trace.recording import Recording
from vizkit.trace.replay import Replay
from vizkit.trace.tables import Buffer, Expected, Fault, Poll, Source, Tensor, Tiling

__all__ = [
    "Buffer",
    "Event",
    "Events",
    "Expected",
    "Fault",
    "Hit",
    "Poll",
    "Recording",
    "Region",
    "Replay",
    "Source",
    "Tensor",
    "Tiling",
]
