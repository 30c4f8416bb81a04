"""Checking the tiled add at 10^4, 10^5 and 10^6 events, against tracing it (CPU time)."""

import math
from collections.abc import Iterator
from functools import partial

from benchmarks import tiled_add
from benchmarks.measuring import Figure, cpu_seconds
from vizkit.analysis.checks import check


def measure() -> Iterator[Figure]:
    before = None
    for tiles, repeats in ((640, 5), (6_400, 2), (64_000, 1)):
        x, y = tiled_add.operands(tiles)
        traces = []
        tracing = cpu_seconds(lambda: traces.append(tiled_add.trace_add(x, y)), repeats)  # noqa: B023
        events, checking = len(traces[0].events), cpu_seconds(partial(check, traces[0].recording), repeats)
        yield Figure(f"{events:,} events: check over trace", checking / tracing, "times", at_most=2)
        if before:
            n_log_n = events * math.log(events) / (before[0] * math.log(before[0]))
            yield Figure("  growth from the last size", checking / before[1], "times", at_most=round(n_log_n, 1))
        before = events, checking
