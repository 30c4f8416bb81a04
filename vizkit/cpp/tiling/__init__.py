"""A kernel's tiling struct: which one it is, and filling it from what the user gave."""
