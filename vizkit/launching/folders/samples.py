"""Sample data for inputs that cannot hold just any integers. A definition tells that only by their names."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from vizkit.inputs.samples import Contents, Draw
from vizkit.launching.jobs import Job

_INDEX_WORDS = {"index", "indices", "indice", "indexes", "idx", "ids", "argmax", "perm", "slot", "positions"}
_CLASS_WORDS = {"target", "targets", "label", "labels"}
_MASK_WORDS = {"mask", "condition"}


def draws(job: Job, supplied: Mapping[str, Contents], seed: int) -> dict[str, Draw]:
    """An index differs from the others while there is room, so that the data causes no race by itself."""
    chosen: dict[str, Draw] = dict.fromkeys(_masks(job), _zero_or_one)
    for name, bound in _index_bounds(job).items():
        chosen[name] = partial(_spread_below, bound, seed)
    return chosen


def sample_notes(job: Job) -> Iterator[str]:
    for name, bound in _index_bounds(job).items():
        repeats = ", with repeats" if job.specs[name].size > bound else ""
        yield (
            f"By its name, {name} holds indices, so its sample data runs from 0 to {bound - 1:,}{repeats}, which no "
            "axis of the other inputs is too short for. Give a real array if it has other rules."
        )


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+", name)}


def _masks(job: Job) -> list[str]:
    return [name for name in job.drawn if _words(name) & _MASK_WORDS and job.specs[name].dtype.name == "int8"]


def _index_bounds(job: Job) -> dict[str, int]:
    """Which axis an index runs along is not known, so it stays below the shortest. Axes of size 1 are passed over."""
    indices = [
        name
        for name, spec in job.specs.items()
        if _words(name) & (_INDEX_WORDS | _CLASS_WORDS) and spec.dtype.numpy.kind in "iu" and spec.dtype.itemsize >= 4
    ]
    sizes = [size for name, spec in job.specs.items() if name not in indices for size in spec.shape if size > 1]
    return {name: min(*sizes, 2**31) for name in indices if name in job.drawn and sizes}


def _zero_or_one(generator: np.random.Generator, first: int, count: int) -> np.ndarray:
    return generator.integers(0, 2, count)


def _spread_below(bound: int, seed: int, generator: np.random.Generator, first: int, count: int) -> np.ndarray:
    """Steps of a size that shares no factor with the bound reach every value once before any comes again."""
    step = next(step for step in range(bound * 5 // 8 + 1, 2 * bound + 2) if np.gcd(step, bound) == 1)
    return (np.arange(count) + (first + seed + 1) % bound) * step % bound
