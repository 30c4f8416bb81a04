"""triton-viz, the nearest peer. It needs PyTorch and Triton, so it runs in an environment of its own."""

import functools
import os
import subprocess
from pathlib import Path


@functools.cache
def tracer_seconds(length: int, tile_len: int) -> float:
    """CPU seconds that triton-viz takes to trace a tiled float32 add, measured now."""
    python = os.environ.get("PEER_PYTHON")
    if not python:
        raise SystemExit("Set PEER_PYTHON to a Python that has triton-viz, or run `make bench`, which builds one.")
    command = [python, "-m", f"{__name__}.triton_add", str(length), str(tile_len)]
    return float(subprocess.check_output(command, cwd=Path(__file__).parents[2]).split()[-1])
