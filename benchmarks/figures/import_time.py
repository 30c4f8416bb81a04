"""`import vizkit` in a new interpreter (wall time, best of 5)."""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks.measuring import Figure

_SCRIPT = "import time; start = time.perf_counter(); import vizkit; print(time.perf_counter() - start)"


def measure() -> Iterator[Figure]:
    seconds = min(float(subprocess.check_output([sys.executable, "-c", _SCRIPT])) for _ in range(5))
    yield Figure("import vizkit", seconds * 1e3, "ms", at_most=400)
