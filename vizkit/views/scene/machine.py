"""The kinds of core that the launch starts, from which the player takes its memories, pipes and routes."""

from vizkit.trace import Recording
from vizkit.views.scene.packing import Section


def section(recording: Recording) -> Section:
    kinds = [
        {
            "name": kind.name,
            "memories": [
                {"name": memory.name, "fullName": memory.full_name or memory.name, "bytes": memory.size}
                for memory in kind.memories
            ],
            "pipes": list(kind.pipe_names),
            "scalarPipe": kind.scalar_pipe,
            "routes": [{"source": route.source, "target": route.target, "pipe": route.pipe} for route in kind.routes],
        }
        for kind in recording.core_kinds
    ]
    return {"coreKinds": kinds}
