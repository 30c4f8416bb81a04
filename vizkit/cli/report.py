"""A run's findings, for people or as JSON, and the exit status that they call for."""

import json

import typer

import vizkit
from vizkit.analysis.checks.mismatch import verdict
from vizkit.analysis.words import counted
from vizkit.api.explanation import Explanation
from vizkit.cli import terminal
from vizkit.cli.device import blame_as_json
from vizkit.trace import Event

_ONLY_SOME_BLOCKS = "Not checked: the other blocks, races with them, and whether all of the output is written."


def report(trace: vizkit.Trace, device: Explanation | None, *, as_json: bool, strict: bool) -> None:
    findings = vizkit.check(trace)
    if as_json:
        document = as_document(trace, findings)
        if device is not None:
            outputs = {name: blame_as_json(blame) for name, blame in device.items()}
            document["actual"] = {"matches": device.matches, "outputs": outputs}
        terminal.say(json.dumps(document, indent=2))
    else:
        terminal.say(f"\n{terminal.describe_run(trace)}: {verdict(trace.recording).text}")
        say_findings(trace, findings)
        if device is not None:
            terminal.say(f"\n{device}")
    if fails(findings, strict) or (device is not None and not device.matches):
        raise typer.Exit(terminal.KERNEL_WENT_WRONG)


def fails(findings: list[vizkit.Finding], strict: bool) -> bool:
    return bool(findings if strict else _errors(findings))


def say_findings(trace: vizkit.Trace, findings: list[vizkit.Finding]) -> None:
    terminal.say_notes(trace.notes)
    for finding in findings:
        terminal.say(f"\n{finding}")
    tally = f"{counted(_errors(findings), 'error')}, {counted(len(findings) - _errors(findings), 'warning')}"
    terminal.say(f"\n{tally if findings else 'No findings.'}")
    if trace.recording.partial:
        terminal.say(_ONLY_SOME_BLOCKS)


def as_document(trace: vizkit.Trace, findings: list[vizkit.Finding]) -> dict[str, object]:
    return {
        "kernel": trace.recording.title,
        "block_dim": trace.block_dim,
        "traced_blocks": len(trace.blocks),
        "events": len(trace.events),
        "matches": verdict(trace.recording).matches,
        "errors": _errors(findings),
        "warnings": len(findings) - _errors(findings),
        "findings": [_as_json(trace, finding) for finding in findings],
        "notes": trace.notes,
    }


def _errors(findings: list[vizkit.Finding]) -> int:
    return sum(finding.severity == "error" for finding in findings)


def _as_json(trace: vizkit.Trace, finding: vizkit.Finding) -> dict[str, object]:
    fields = {name: getattr(finding, name) for name in ("code", "severity", "message", "events", "count")}
    place = place_of(trace.events[finding.events[0]]) if finding.events else None
    return {**fields, "first": place, "spans": [span._asdict() for span in finding.spans]}


def place_of(event: Event) -> dict[str, object]:
    line = {**event.source._asdict(), "callers": [caller._asdict() for caller in event.callers]}
    return {"block": event.block, "tile": event.tile, "call": event.name, **line}
