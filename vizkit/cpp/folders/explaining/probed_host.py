"""A second host program, built from a copy of the operator's own files that has probes in it."""

import os
import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from vizkit.cpp.building.compile_errors import CompileError
from vizkit.cpp.building.includes import Includes, find_includes
from vizkit.cpp.folders import host_compiler
from vizkit.cpp.folders.explaining.probing import probe
from vizkit.cpp.folders.explaining.sites import ProbedFile, Site
from vizkit.cpp.folders.host import Host
from vizkit.cpp.folders.host_build import HostBuild
from vizkit.cpp.folders.host_compiler import HostUnit
from vizkit.cpp.folders.results import Place
from vizkit.cpp.source.unit import HOST_HEADERS
from vizkit.errors import InputError
from vizkit.inputs.text_files import decode_text

_PROBES, _TRIALS = Path(__file__).with_name("probes.h"), Path(__file__).with_name("trials.cpp")
_NO_TILER = ("_def", "_infershape", "_infer", "_proto")
_MENTIONED_LINE = re.compile(r"^(/[^\n:]+):(\d+):(?:\d+:)?\s+(?:error|required from here|note: in (?:exp|inst))", re.M)
_ATTEMPTS = 3


@dataclass(frozen=True)
class ProbedHost:
    host: Host
    sites: Mapping[int, Site]
    unprobed: tuple[Place, ...]  # lines at which the compiler refused a probe


def build_probed(build: HostBuild, is_own: Callable[[str], bool]) -> ProbedHost:
    """A statement whose probes do not compile is left as it was written. InputError says why nothing would do."""
    units = [unit for unit in build.units if not unit.path.stem.endswith(_NO_TILER)]
    texts = {
        os.path.normpath(path): decode_text(content, str(path))
        for unit in units
        for path, content in unit.includes.contents.items()
        if is_own(str(path))
    }
    unprobed: set[Place] = set()
    for _ in range(_ATTEMPTS):
        files = {path: probe(path, text, _lines_in(path, unprobed)) for path, text in texts.items()}
        copies = [_copy(unit, files) for unit in units if _has_probes(unit, files)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            jobs = [pool.submit(host_compiler.compile_copy, unit) for unit in [*copies, _trials()]]
        errors = [error for job in jobs if isinstance(error := job.exception(), CompileError)]
        if not errors:
            host = build.relinked(
                {unit.path: job.result() for unit, job in zip([*copies, _trials()], jobs, strict=True)}
            )
            sites = {number: site for file in files.values() for number, site in file.sites.items()}
            return ProbedHost(host, sites, tuple(sorted(unprobed)))
        mentioned = (_MENTIONED_LINE.findall(error.output) for error in errors)
        refused = {Place(os.path.normpath(path), int(line)) for found in mentioned for path, line in found}
        refused = {place for place in refused if place.file in texts}
        if refused <= unprobed:
            break
        unprobed |= refused
    raise InputError(f"the compiler refused it ({str(errors[0]).splitlines()[0]})")


def _lines_in(path: str, places: set[Place]) -> list[int]:
    return [place.line for place in places if place.file == path]


def _has_probes(unit: HostUnit, files: Mapping[str, ProbedFile]) -> bool:
    paths = map(os.path.normpath, unit.includes.contents)
    return any(files[path].sites for path in paths if path in files)


def _copy(unit: HostUnit, files: Mapping[str, ProbedFile]) -> HostUnit:
    contents = {_PROBES: _PROBES.read_bytes()}
    for path, content in unit.includes.contents.items():
        file = files.get(os.path.normpath(path))
        contents[path] = file.probed_text().encode() if file else content
    text = decode_text(contents[unit.path], str(unit.path))
    contents[unit.path] = f'#include "{_PROBES}"\n#line 1\n{text}'.encode(errors="surrogateescape")
    return replace(unit, includes=Includes(contents, unit.includes.elsewhere, is_rewritten=True))


def _trials() -> HostUnit:
    return HostUnit(_TRIALS, find_includes(_TRIALS, [HOST_HEADERS], lambda name: None), (), {})
