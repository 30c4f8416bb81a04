"""What a trace shows through the public interface, in a form short enough to keep beside a saved file."""

import zlib

_REGION = ("space", "buffer", "offset", "nbytes", "dtype", "slot", "bursts", "pitch", "padding", "mask", "offsets")


def fingerprints(trace):
    """A line for each event: its name, a checksum of its fields, and one of each UB buffer as the event left it."""
    lines = []
    for event in trace.events:
        regions = [[getattr(region, name) for name in _REGION] for region in (*event.reads, *event.writes)]
        hits = [(hit.name, hit.buffer, hit.offset, hit.dtype, hit.value, str(hit.source)) for hit in event.hits]
        place = event.block, event.tile, event.kind, event.pipe, event.parent, str(event.source), event.labels
        fields = repr((place, sorted(event.params.items()), regions, hits)).encode()
        written = [region.buffer for region in event.writes if region.space == "UB"]
        contents = [trace.read_ub(name, after=event.index, block=event.block).tobytes() for name in written]
        lines.append(" ".join([event.name, *map(_checksum, (fields, *contents))]))
    return lines + [f"{name} {_checksum(output.tobytes())}" for name, output in trace.outputs.items()]


def _checksum(data):
    return f"{zlib.crc32(data):08x}"
