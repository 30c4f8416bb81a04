"""One module a figure. Each has `measure()`, which yields `benchmarks.measuring.Figure` values."""
