"""Functions of a recording."""
