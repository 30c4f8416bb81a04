"""One run of an operator's host program. It serves one request, so nothing carries over to the next."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vizkit.cpp.folders.results import LogLine, Record, place_in
from vizkit.errors import InputError

# The limit is on processor time, which a busy machine does not change. A host that only waits gets this many times it.
_WALL_FACTOR = 4
_GRACE_SECONDS = 2


@dataclass(frozen=True)
class Reply:
    records: tuple[Record, ...]
    printed: str
    status: int | None  # None if it had to be killed

    def all(self, kind: str) -> list[Record]:
        return [record for record in self.records if record["kind"] == kind]

    def last(self, kind: str) -> Record | None:
        return next((record for record in reversed(self.records) if record["kind"] == kind), None)

    @property
    def stage(self) -> str:
        entered = self.last("stage")
        return str(entered["stage"]) if entered else "load"

    @property
    def log(self) -> tuple[LogLine, ...]:
        return tuple(LogLine(each["level"], each["text"].strip(), place_in(each)) for each in self.all("log"))


def run_host(program: Path, request: bytes, seconds: float) -> Reply:
    limits = {
        "VIZKIT_PARENT": str(os.getpid()),
        "VIZKIT_CPU_SECONDS": str(seconds),
        "VIZKIT_WALL_SECONDS": str(seconds * _WALL_FACTOR),
    }
    try:
        with tempfile.TemporaryFile() as printed:
            try:
                ended = subprocess.run(
                    [program],
                    input=request,
                    stdout=subprocess.PIPE,
                    stderr=printed,
                    env=os.environ | limits,
                    timeout=seconds * _WALL_FACTOR + _GRACE_SECONDS,
                    check=False,
                )
                output, status = ended.stdout, ended.returncode
            except subprocess.TimeoutExpired as expired:
                output, status = expired.stdout or b"", None
            printed.seek(0)
            return Reply(_records(output), printed.read().decode(errors="replace"), status)
    except OSError as error:
        raise InputError(
            f"Cannot run the operator's host, {program}: {error.strerror}. "
            "The cache (XDG_CACHE_HOME) must allow programs to run, and the temporary folder (TMPDIR) must have room."
        ) from None


def _records(output: bytes) -> tuple[Record, ...]:
    records = []
    for line in output.splitlines():
        try:
            record = json.loads(line)
        except ValueError:  # a signal cut it short
            continue
        records.append(_decoded(record) if b"\\u00" in line else record)
    return tuple(records)


def _decoded(value: Any) -> Any:
    """The runner sends text byte by byte."""
    if isinstance(value, str):
        return value.encode("latin-1").decode(errors="replace")
    if isinstance(value, list):
        return [_decoded(item) for item in value]
    if isinstance(value, dict):
        return {name: _decoded(item) for name, item in value.items()}
    return value
