"""Puts the sections together."""

from dataclasses import dataclass

from vizkit.trace import Recording
from vizkit.views import palette
from vizkit.views.scene import findings, memories, picture, pipes, provenance, sources, steps, summary
from vizkit.views.scene.budget import Budget, check_block, check_event, choose
from vizkit.views.scene.instructions import Instructions
from vizkit.views.scene.packing import Section, pack
from vizkit.views.scene.patches import Patches


@dataclass(frozen=True)
class Scene:
    """player/model/types.js describes each section."""

    sections: dict[str, Section]

    def packed(self) -> bytes:
        return pack(self.sections)

    @property
    def opening_event(self) -> int:
        events = self.sections["steps"]["event"]
        return int(events[self.sections["summary"]["opening"]]) if events.size else 0


def build_scene(
    recording: Recording, block: int | None = None, event: int | None = None, budget: Budget | None = None
) -> Scene:
    """`block` is carried before any other, and the scene opens on it. So is the block of `event`, which wins."""
    block, budget = check_block(recording, block), budget or Budget()
    if event is not None and len(recording):
        event = check_event(recording, event)
        block = recording.columns.block.item(event)
    found = findings.gather(recording)
    choice = choose(recording, block, budget, findings.blocks_at_fault(recording, found))
    instructions = Instructions(recording)
    timeline = steps.list_steps(recording, choice, instructions)
    patches = Patches(recording, choice, timeline, budget)
    details = {each: "values" if patches.ub[each].whole else "outline" for each in choice.blocks}
    listed = findings.section(recording, found, timeline)
    return Scene(
        {
            "summary": summary.section(recording, choice, timeline, patches, listed["list"], block, event),
            "palette": {"cores": palette.CORES, "pipes": palette.PIPES},
            "memories": memories.section(recording, details),
            "instructions": instructions.section(),
            "steps": steps.section(recording, timeline),
            "patches": patches.section(),
            "sources": sources.section(recording),
            "picture": picture.section(recording, choice, timeline, instructions),
            "pipes": pipes.section(recording, choice, timeline, instructions),
            "findings": listed,
            "provenance": provenance.section(recording, timeline),
        }
    )
