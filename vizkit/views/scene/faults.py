"""What plainly goes wrong in one step, in a sentence for its caption."""

from vizkit.trace import Buffer, Recording
from vizkit.views.scene.memories import slot_name


def strays(buffer: Buffer, low: int, high: int, writes: bool) -> list[str]:
    """Whether bytes [low, high) leave the buffer that they were addressed through."""
    beyond = {"before the start": buffer.address - low, "past the end": high - buffer.address - buffer.nbytes}
    verb = "writes" if writes else "reads"
    return [f"It {verb} up to {far:,} B {side} of {slot_name(buffer)}." for side, far in beyond.items() if far > 0]


def of_event(recording: Recording, event: int) -> list[str]:
    form = recording.form(event)
    sentences = [f"{problem}." for problem in form.problems]
    if not form.moves_data and form.name != "InitBuffer":
        return sentences
    for operand, (row, address) in zip(form.operands, recording.places(event), strict=True):
        layout, buffer = operand.layout, recording.buffers[row]
        if layout.nbytes:
            sentences += strays(buffer, address + layout.low, address + layout.high, operand.writes)
        elif (
            form.name == "InitBuffer"
            and (over := buffer.start + buffer.slots * buffer.nbytes - recording.chip.ub_bytes) > 0
        ):
            sentences.append(f"That ends {over:,} B past the end of UB.")
    return list(dict.fromkeys(sentences))
