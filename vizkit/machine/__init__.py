"""The machine that is simulated: its chips and element types, and its core kinds, memories, pipes and flags."""
