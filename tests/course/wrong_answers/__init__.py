"""For each lesson, WRONG maps an exercise to a piece of its solution, a typical slip, and words of the reply."""
