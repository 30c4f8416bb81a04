"""The picture of an instruction that moves no data: rows of stops, with one or all lit, or two and an arrow."""

from typing import Any

from vizkit.isa import Form

_SLOT_LIFE = {"free": "not in use", "allocated": "being filled", "queued": "handed on", "dequeued": "being used"}
_LEADS_TO = {"AllocTensor": "allocated", "EnQue": "queued", "DeQue": "dequeued"}  # any other call leaves a slot free
_PIPE_JOBS = {"S": "scalar unit", "MTE2": "GM to UB", "V": "vector unit", "MTE3": "UB to GM"}


def stations(form: Form, previous: str | None = None) -> list[dict[str, Any]] | None:
    """`previous` is the last queue call on the same slot, which says where the arrow starts."""
    if form.kind == "queue":
        states = [_LEADS_TO.get(call or "", "free") for call in (previous, form.name)]
        return [_row("The life of {name0}", _SLOT_LIFE, states), _pipes(form)]
    return [_pipes(form)] if form.kind == "sync" else None


def _pipes(form: Form) -> dict[str, Any]:
    if form.sync is None:
        return _row("The scalar unit does this alone, and no pipe waits", _PIPE_JOBS, [form.pipe])
    action, source, target = form.sync
    titles = {
        "set": f"{source} sets a flag for {target}, once its earlier work is done",
        "wait": f"{target} starts nothing more until {source} has set the flag",
        "barrier": "Work that was issued earlier finishes first",
        "sync_all": "The cores wait for each other",
    }
    return _row(titles[action], _PIPE_JOBS, list(_PIPE_JOBS) if source == "ALL" else [source, target])


def _row(title: str, stops: dict[str, str], lit: list[str]) -> dict[str, Any]:
    return {
        "title": title,
        "stops": [{"name": name, "note": note} for name, note in stops.items()],
        "lit": [list(stops).index(name) for name in dict.fromkeys(lit) if name in stops],
    }
