"""Which events are ordered before which, and which of them conflict."""
