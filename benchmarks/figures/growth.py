"""Each stage at ten times the steps: the growth of its CPU time (best of 3) and of its peak memory (tracemalloc)."""

import dataclasses
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import vizkit
from benchmarks.jobs import JOBS, tiled_add
from benchmarks.measuring import Figure, allocated, cpu_seconds

MOST_GROWTH = 12


def _stages(job: Callable[[int], vizkit.Trace], size: int, path: Path) -> dict[str, Callable[[], object]]:
    trace = job(size)
    trace.save(path)

    def unanalysed() -> vizkit.Trace:
        return vizkit.Trace(dataclasses.replace(trace.recording))

    return {
        "trace": lambda: job(size),
        "check": lambda: vizkit.check(unanalysed()),
        "timeline": lambda: vizkit.timeline(unanalysed()),
        "save": lambda: trace.save(path),
        "load": lambda: vizkit.load(path),
    }


def _costs(job: Callable[[int], vizkit.Trace], size: int) -> dict[str, tuple[float, int]]:
    with tempfile.TemporaryDirectory() as folder:
        stages = _stages(job, size, Path(folder, "run.vkt"))
        return {name: (cpu_seconds(work, repeats=3), allocated(work).peak) for name, work in stages.items()}


def _growth(small: dict[str, tuple[float, int]], large: dict[str, tuple[float, int]], cost: int) -> dict[str, float]:
    return {stage: large[stage][cost] / small[stage][cost] for stage in small}


def measure() -> Iterator[Figure]:
    small, large = _costs(tiled_add, 10), _costs(tiled_add, 100)
    for stage, (seconds, _) in large.items():
        yield Figure(f"tiled add, 10^6 events: {stage}", seconds, "s")
        yield Figure("  time, over 10^5 events", _growth(small, large, 0)[stage], "times", at_most=MOST_GROWTH)
        yield Figure("  memory, over 10^5 events", _growth(small, large, 1)[stage], "times", at_most=MOST_GROWTH)
    yield Figure("  check over trace", large["check"][0] / large["trace"][0], "times", at_most=2)

    for name, job in JOBS.items():
        small, large = _costs(job, 2), _costs(job, 20)
        for cost, what in enumerate(("time", "memory")):
            growth, stage = max((ratio, stage) for stage, ratio in _growth(small, large, cost).items())
            yield Figure(f"{name}, 2x10^5 steps: worst {what} ({stage})", growth, "times", at_most=MOST_GROWTH)
