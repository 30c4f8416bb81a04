"""The kernel's source, as far as the steps show it."""

from typing import Any

import numpy as np

from vizkit.trace import Recording
from vizkit.views.scene.packing import Section
from vizkit.views.scene.steps import Steps

CONTEXT = 4  # lines on each side, as in player/panels/source.js
LONGEST_LINE = 400


def section(recording: Recording, steps: Steps) -> Section:
    """The sites are numbered as the steps' section has them."""
    sites = [recording.sources[row] for row in np.unique(steps.column("source")).tolist()]
    names = list(dict.fromkeys(source.file for source in sites))
    texts = {name: recording.files[name].rstrip().split("\n") if name in recording.files else [] for name in names}
    files: dict[str, dict[str, Any]] = {name: {"name": name, "lines": {}} for name in names}
    for name, line in sites:
        for number in range(max(1, line - CONTEXT), min(len(texts[name]), line + CONTEXT) + 1):
            files[name]["lines"][number] = texts[name][number - 1].rstrip().expandtabs(4)[:LONGEST_LINE]
    return {"files": list(files.values()), "sites": [(names.index(name), line) for name, line in sites]}
