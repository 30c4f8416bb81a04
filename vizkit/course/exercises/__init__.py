"""A module for each lesson, whose EXERCISES say how an answer is tried. The starters are in the notebooks."""
