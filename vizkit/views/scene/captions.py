"""Each instruction in plain English. The player fills in {placeN}, {nameN} (operand N's) and {scalar}."""

from typing import Any

from vizkit.analysis.words import counted
from vizkit.isa import Bursts, Form
from vizkit.isa.form import PIPES

_ARITHMETIC = {
    "Add": "adds {place1} and {place2}",
    "Sub": "subtracts {place2} from {place1}",
    "Mul": "multiplies {place1} by {place2}",
    "Div": "divides {place1} by {place2}",
    "Max": "takes the larger of {place1} and {place2}",
    "Min": "takes the smaller of {place1} and {place2}",
    "Adds": "adds {scalar} to {place1}",
    "Muls": "multiplies {place1} by {scalar}",
    "Maxs": "takes the larger of {place1} and {scalar}",
    "Mins": "takes the smaller of {place1} and {scalar}",
    "Exp": "takes the exponential of {place1}",
    "Ln": "takes the logarithm of {place1}",
    "Sqrt": "takes the square root of {place1}",
    "Abs": "takes the absolute value of {place1}",
}
_QUEUE_CALLS = {
    "AllocTensor": "takes the free slot {name0}, to fill it.",
    "EnQue": "puts {name0} in its queue, for the next pipe to use once it is filled.",
    "DeQue": "takes {name0} from its queue, waiting until it is filled.",
    "FreeTensor": "gives {name0} back, so that it can be filled again.",
}
_SLOT_LIFE = {"free": "nobody holds it", "allocated": "being filled", "queued": "handed on", "dequeued": "being used"}
_PIPE_JOBS = {"S": "scalar unit", "MTE2": "copies GM to UB", "V": "vector unit", "MTE3": "copies UB to GM"}


def caption(form: Form) -> str:
    if form.name in _QUEUE_CALLS:
        return _QUEUE_CALLS[form.name]
    if form.name == "InitBuffer":
        slots = counted(form.params["num"], "slot")
        return f"reserves {slots} of {form.params['len']:,} B in UB, at {{name0}}."
    if form.name == "Reset" and form.sync is None:
        return "hands out UB from address 0 again, without waiting for all pipes."
    if form.sync is not None:
        return _ordering(form)
    if not form.operands:
        return f"calls {form.name}, which sets a mode for the instructions that follow."
    return _copy(form) if form.name.startswith("DataCopy") else _computation(form)


def _ordering(form: Form) -> str:
    assert form.sync is not None
    action, source, target = form.sync
    if action == "set":
        return f"sets a flag that tells the {target} pipe when {source} has finished its work so far."
    if action == "wait":
        return f"makes the {target} pipe wait for the flag from {source}."
    if action == "sync_all":
        return "waits until every core has reached this line."
    return f"lets {'every pipe' if source == 'ALL' else f'the {source} pipe'} finish its work before more is started."


def _copy(form: Form) -> str:
    dst, src = form.operands
    text = f"copies {counted(src.lanes, f'{src.dtype.name} value')} ({src.layout.nbytes:,} B)"
    text += f" from {{place1}} {'out to' if form.kind == 'copy_out' else 'into'} {{place0}}"
    if isinstance(src.layout, Bursts) and src.layout.count > 1:
        text += f", in {src.layout.count:,} bursts"
    if dst.payload is not None:
        text += f", with {dst.layout.nbytes - dst.payload.nbytes:,} B of padding"
    if "atomic" in form.params:
        text += f", combining with what is there (atomic {form.params['atomic']})"
    if "dropped_bytes" in form.params:
        text += f". The last {form.params['dropped_bytes']} B asked for fill no 32-byte data block, and are dropped"
    return text + "."


def _computation(form: Form) -> str:
    result = form.operands[0]
    lanes = counted(result.lanes, "lane")
    if form.name == "Duplicate":
        return f"fills {lanes} of {{place0}} with {{scalar}}."
    if form.name == "Cast":
        return f"converts {lanes} of {{place1}} from {form.operands[1].dtype} to {result.dtype}, into {{place0}}."
    if form.name == "GatherMask":
        which = {1: "the even", 2: "the odd"}.get(form.params["pattern"], f"{result.lanes:,} of the")
        return f"keeps {which} lanes of {{place1}} and packs them into {{place0}}."
    sources = " and ".join(f"{{place{at}}}" for at, operand in enumerate(form.operands) if operand.reads)
    action = _ARITHMETIC.get(form.name, f"runs {form.name}" + (f" on {sources}" if sources else ""))
    return f"{action}, and writes {lanes} to {{place0}}." if result.writes else f"{action}."


def stations(form: Form, previous: str | None = None) -> dict[str, Any] | None:
    """The picture of an instruction that moves no data: stops in a row, with one or all lit, or two and an arrow.

    `previous` is the last queue call on the same slot, which says where the arrow starts.
    """
    if form.kind == "queue":
        leads_to = {call: (at + 1) % len(_SLOT_LIFE) for at, call in enumerate(_QUEUE_CALLS)}
        stops, lit = _SLOT_LIFE, list(dict.fromkeys(leads_to.get(call or "", 0) for call in (previous, form.name)))
    elif form.kind == "sync":
        ends = dict.fromkeys(form.sync[1:] if form.sync else [form.pipe])
        stops, lit = (
            _PIPE_JOBS,
            [list(_PIPE_JOBS).index(pipe) for pipe in (PIPES if "ALL" in ends else ends) if pipe in PIPES],
        )
    else:
        return None
    return {"stops": [{"name": name, "note": note} for name, note in stops.items()], "lit": lit}
