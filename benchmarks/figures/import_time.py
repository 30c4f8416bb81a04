"""`import vizkit` in a new interpreter (wall time, best of 5)."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.measuring import Figure

# An installed package has bytecode, so let the first import write it whatever the environment says.
_SCRIPT = """
import sys, time
sys.dont_write_bytecode, sys.pycache_prefix = False, sys.argv[1]
start = time.perf_counter()
import vizkit
print(time.perf_counter() - start)
"""


def measure() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as bytecode:
        command = [sys.executable, "-c", _SCRIPT, bytecode]
        subprocess.check_output(command)
        seconds = min(float(subprocess.check_output(command)) for _ in range(5))
    yield Figure("import vizkit", seconds * 1e3, "ms", at_most=400)
