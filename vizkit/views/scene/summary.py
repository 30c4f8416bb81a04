"""The player's heading: what ran, what the scene leaves out, and the step it opens on."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from vizkit.analysis.words import counted
from vizkit.trace import Recording
from vizkit.views.scene import findings
from vizkit.views.scene.budget import Choice
from vizkit.views.scene.packing import Section
from vizkit.views.scene.patches import Patches
from vizkit.views.scene.steps import Steps


def unit(recording: Recording) -> str:
    """Each block has a core to itself unless there are more blocks than cores."""
    return "core" if recording.block_dim <= recording.chip.cores else "block"


def facts(recording: Recording) -> list[str]:
    blocks, cores = recording.block_dim, counted(recording.chip.cores, "core")
    return [
        *([f"key {recording.tiling.key}"] if recording.tiling and recording.tiling.key else []),
        f"{blocks:,} of {cores}" if unit(recording) == "core" else f"{blocks:,} blocks on {cores}",
        f"{recording.chip.ub_bytes:,} B of UB each",
        counted(len(recording), "event"),
    ]


def _named(recording: Recording, blocks: Iterable[int]) -> str:
    """Such as "cores 1 to 5, 7"."""
    ordered = sorted(blocks)
    groups = itertools.groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])
    runs = [[block for _, block in group] for _, group in groups]
    spans = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{unit(recording)}{'s' if len(ordered) > 1 else ''} {spans}"


def _notices(recording: Recording, choice: Choice, patches: Patches) -> list[str]:
    left_out = []
    if omitted := set(recording.blocks) - set(choice.blocks):
        left_out.append(f"events: all of {_named(recording, omitted)}, whose share is drawn as untouched")
    if choice.cut:
        left_out.append(f"steps of {_named(recording, choice.blocks)}, from event {choice.events[-1]:,}")
    for what, pools in (("UB values", patches.ub), ("result values", patches.results)):
        if lacking := [block for block, pool in pools.items() if not pool.whole]:
            left_out.append(f"{what} of {_named(recording, lacking)}")
    if inputs := [name for name, pool in patches.inputs.items() if not pool.whole]:
        left_out.append(f"values of {', '.join(inputs)}")
    notices = list(recording.notes)
    if recording.partial:
        notices.append(f"Traced: {_named(recording, recording.blocks)}. The rest is drawn as untouched.")
    if recording.stopped:
        notices.append(f"Stopped before the end: {_named(recording, recording.stopped)}.")
    if left_out:
        advice = "show(block=N) makes room for block N first."
        notices.append(f"To stay small, this view leaves out some {'; '.join(left_out)}. {advice}")
    if not findings.affordable(recording):
        limits = f"{findings.MOST_STEPS:,} steps or {findings.MOST_GM_BYTES >> 20} MiB of GM"
        notices.append(f"Not checked, since the run has over {limits}. Call vizkit.check(trace) for its findings.")
    if not len(recording):
        notices.append("The kernel issued no instruction, so there is nothing to play.")
    return notices


def _opening(recording: Recording, steps: Steps, blocks: list[int], last: int) -> int:
    """A fault, or else a store (a scalar one where those do the work), late enough that every panel has something."""
    events = steps.column("event")
    wanted = np.isin(recording.columns.block[events], blocks) & (np.arange(events.size) <= last)
    faulty = [step for step, _ in steps.faults if wanted[step] and recording.form(events[step]).name != "InitBuffer"]
    if faulty:
        return sorted(faulty)[len(faulty) * 7 // 10]
    kinds = np.array([form.kind for form in recording.forms], str)[recording.columns.form[events]]
    scalar_stores = np.isin(steps.column("hit"), np.flatnonzero(recording.hits.mark == 0))
    by_scalar = scalar_stores.sum() > np.isin(kinds, ("vector", "copy_out")).sum()
    for fitting in (
        scalar_stores & by_scalar,
        kinds == "copy_out",
        np.isin(kinds, ("vector", "scalar", "copy_in")),
        True,
    ):
        if (candidates := np.flatnonzero(wanted & fitting)).size:
            return int(candidates[candidates.size * 7 // 10])
    return int(np.argmax(np.isin(recording.columns.block[events], blocks))) if events.size else 0


def _first_error(recording: Recording, steps: Steps, found: Sequence[Any], block: int | None) -> tuple[int, int] | None:
    """The first error that can be shown, in `block` if one is wanted: its place in the list, and its step."""
    for position, finding in enumerate(found):
        if finding["severity"] == "error" and steps.rows and not finding["leftOut"]:
            for step in finding["steps"] or [len(steps.rows) - 1]:
                if block in (None, recording.columns.block[steps.rows[step].event]):
                    return position, step
    return None


def section(
    recording: Recording,
    choice: Choice,
    steps: Steps,
    patches: Patches,
    found: Sequence[Any],
    block: int | None,
    event: int | None,
) -> Section:
    detailed = [each for each in choice.blocks if patches.ub[each].whole] if block is None else []
    finding = -1
    if event is None and (error := _first_error(recording, steps, found, block)):
        finding, opening = error
    elif event is None:
        blocks = detailed or choice.blocks[:1]
        whole = all(patches.ub[each].whole for each in blocks)
        opening = _opening(recording, steps, blocks, len(steps.rows) if whole else patches.last_with_values(blocks[0]))
    else:
        opening = max(0, int(np.searchsorted(steps.column("event"), event, side="right")) - 1)
    return {
        "title": recording.title,
        "facts": facts(recording),
        "notices": _notices(recording, choice, patches),
        "unit": unit(recording).title(),
        "opening": opening,
        "finding": finding,
        "complete": len(choice.blocks) == recording.block_dim and not choice.cut,
        "events": len(recording),
    }
