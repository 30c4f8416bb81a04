"""The steps that a scene carries, as a recording of their own that is quick to time."""

from dataclasses import replace

import numpy as np

from vizkit.analysis.arrays import ranges
from vizkit.trace import Recording
from vizkit.trace.columns import RunColumns
from vizkit.views.scene.choice import Choice


def excerpt(choice: Choice) -> Recording:
    """Only its events, operands and hits are numbered afresh, which is all that the timeline reads."""
    run, recording = choice.run, choice.run.recording
    events, first_steps = np.unique(run.event[choice.positions], return_index=True)
    columns = type(recording.columns)(*(column[events] for column in recording.columns))
    is_hit = run.hit[choice.positions] >= 0
    first_hit = (np.cumsum(is_hit) - 1)[first_steps[is_hit[first_steps]]]
    columns.awaited[:] = np.where(np.isin(columns.awaited, events), np.searchsorted(events, columns.awaited), -1)

    firsts = recording.first_operand[events]
    operands, hits = ranges(firsts, recording.first_operand[events + 1] - firsts), run.hit[choice.positions[is_hit]]
    return replace(
        recording,
        blocks=tuple(sorted(choice.blocks)),
        columns=columns,
        operands=type(recording.operands)(*(column[operands] for column in recording.operands)),
        runs=RunColumns(first_hit),
        hits=type(recording.hits)(*(column[hits] for column in recording.hits)),
    )
