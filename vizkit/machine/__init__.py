"""The machine that is simulated: its chips and element types."""
