"""Running the system's C++ compiler, with a cache by content and errors that start at the user's line."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import platformdirs

from vizkit.hardware.errors import InputError
from vizkit.trace.files import atomic_write

INCLUDE = Path(__file__).parent / "include"
# The device compiler lets through what g++ and clang++ refuse by default, and its integers wrap.
_FLAGS = (
    "-std=c++17",
    "-O0",
    "-w",
    "-fPIC",
    "-fpermissive",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-access-control",
    "-Wno-narrowing",
    "-fsigned-char",
    "-ffp-contract=off",
)
_MARKER = re.compile(r'^# \d+ "(.*)"(.*)\n', re.MULTILINE)
_MISSING = re.compile(r"fatal error: (?:'(.+)' file not found|(.+): No such file or directory)")
_PLACE = re.compile(r"^(?!In file included)(?P<file>[^\s].*?):(?P<line>\d+):(?:\d+:)?\s*(?P<text>.*)$", re.MULTILINE)
_UNDECLARED = re.compile(
    r"'(?:\w+::)*(\w+)' (?:was not declared|is not a member of 'AscendC|has not been declared"
    r"|does not name a|in namespace 'AscendC)"
    r"|(?:no arguments to|has no member named|no (?:member|type|template) named"
    r"|undeclared identifier|unknown type name) '(\w+)'"
)
_MOST_STUBS = 40
NO_STRUCT = "tiling_struct_not_found"


class Unit(NamedTuple):
    """A preprocessed translation unit."""

    text: str
    missing: tuple[str, ...]  # headers that were not found, and were taken to be empty

    @property
    def users_code(self) -> str:
        parts = _MARKER.split(self.text)
        files = zip(parts[1::3], parts[2::3], parts[3::3], strict=True)
        return "".join(
            code for file, flags, code in files if _is_users(file) and ("3" not in flags or not file.startswith("/usr"))
        )

    @property
    def users_files(self) -> list[Path]:
        names = dict.fromkeys(marker[1] for marker in _MARKER.finditer(self.text))
        return [Path(name) for name in names if _is_users(name) and Path(name).is_file()]


def _is_users(file: str) -> bool:
    return not file.startswith((str(INCLUDE), "<")) and not re.search(
        r"/include/c\+\+/|^/usr/(?:include|lib)|/sysroot/|/lib/(?:gcc|clang)/", file
    )


def find_compiler() -> list[str]:
    named = shlex.split(os.environ.get("CXX", ""))
    for command in [named] if named else [["g++"], ["clang++"]]:
        if shutil.which(command[0]):
            return command
    reason = f"CXX names {named[0]}, which was not found" if named else "neither g++ nor clang++ is on the PATH"
    raise InputError(
        f"C++ kernels need a C++17 compiler, and {reason}. Install one (environment.yml brings it), or set CXX."
    )


def _run(*arguments: str, text: str) -> subprocess.CompletedProcess[str]:
    command = [*find_compiler(), *_FLAGS, *arguments, "-"]
    plain = os.environ | {"LC_ALL": "C"}  # its messages are read below
    return subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", errors="replace", env=plain, check=False
    )


def preprocess(
    text: str, folders: Sequence[Path], defines: Mapping[str, str], locate: Callable[[str], Path | None]
) -> Unit:
    """Most of the vendor's other headers add nothing that we model, so one that `locate` misses too counts as empty."""
    options = [
        f"-I{INCLUDE}",
        *(f"-I{folder}" for folder in (*folders, INCLUDE / "fallback")),
        *(f"-D{name}={value}" for name, value in defines.items()),
    ]
    missing: list[str] = []
    with tempfile.TemporaryDirectory() as scratch:
        stubs = Path(scratch, *"abcdef")  # deep enough for names that start with ../
        stubs.mkdir(parents=True)
        while (result := _run("-E", *options, f"-I{stubs}", "-x", "c++", text=text)).returncode:
            absent = _MISSING.search(result.stderr)
            stub = (stubs / (absent[1] or absent[2])).resolve() if absent else None
            if (
                absent is None
                or stub is None
                or stub.exists()
                or Path(scratch).resolve() not in stub.parents
                or len(missing) == _MOST_STUBS
            ):
                raise InputError(explain(result.stderr, missing))
            stub.parent.mkdir(parents=True, exist_ok=True)
            if found := locate(absent[1] or absent[2]):
                stub.write_text(f'#include "{found}"\n', "utf-8")
            else:
                missing.append(absent[1] or absent[2])
                stub.touch()
        return Unit(result.stdout.replace(scratch, "<missing>"), tuple(missing))


def build(unit: Unit) -> Path:
    """The shared library. The same text and compiler give the same file, built once."""
    compiler = find_compiler()
    identity = f"{compiler} {Path(str(shutil.which(compiler[0]))).stat().st_mtime_ns} {_FLAGS} {unit.text}"
    library = platformdirs.user_cache_path("vizkit") / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.so"
    if not library.exists():
        with tempfile.TemporaryDirectory() as scratch:
            made = Path(scratch, "kernel.so")
            result = _run("-shared", "-o", str(made), "-x", "c++-cpp-output", text=unit.text)
            if result.returncode:
                raise InputError(explain(result.stderr, unit.missing))
            with atomic_write(library) as file:
                file.write(made.read_bytes())
    return library


def explain(errors: str, missing: Sequence[str]) -> str:
    """The first error, placed at the nearest line of the user's own code."""
    places = list(_PLACE.finditer(errors))
    first = next((at for at, place in enumerate(places) if "error:" in place["text"]), None)
    if first is None:
        return f"The kernel does not compile:\n{errors.strip()[:2000]}"
    problem = places[first]["text"].partition("error:")[2].strip()
    nearest_first = [places[first], *places[:first], *places[first + 1 :]]
    place = next((each for each in nearest_first if _is_users(each["file"])), places[first])
    lines = [f"{Path(place['file']).name}:{place['line']}: {problem}"]
    if Path(place["file"]).is_file():
        source = Path(place["file"]).read_text("utf-8", "replace").split("\n")
        lines += [f"    {line.strip()}" for line in source[int(place["line"]) - 1 : int(place["line"])]]
    names = dict.fromkeys(found[1] or found[2] for found in _UNDECLARED.finditer(errors))
    if (undeclared := _UNDECLARED.search(problem)) and (name := undeclared[1] or undeclared[2]).startswith("DTYPE_"):
        lines.append(f"No tensor of this launch gives {name}. Define it, for example as half.")
    elif undeclared and name == "TILING_KEY_VAR":
        lines.append("The kernel tests its tiling key. Add tiling_key to the arguments (--tiling-key N).")
    elif undeclared and (name == NO_STRUCT or name.endswith("TilingData")):
        lines.append("The tiling struct was not found. Add the folder of its *tiling*.h header to the include path.")
    elif undeclared:
        # The other names in lower case are mostly variables, lost with their types.
        named = [each for each in names if each == name or each[0].isupper()][:6]
        lines.append(f"If it is part of Ascend C, vizkit does not model {', '.join(named)}: see docs/kernel-api.md.")
    elif "no matching function" in problem:
        lines.append(
            "Either the arguments are wrong, or vizkit does not model this form of the call: see docs/kernel-api.md."
        )
    if own := [
        name
        for name in missing
        if not re.match(r"(?:acl|ascendc|kernel_|register|tiling|lib|graph|platform|impl/)", name)
    ]:
        lines.append(
            f"These headers were not found, and were taken to be empty: {', '.join(own)}."
            " Add their folders to the include path."
        )
    return "\n".join(lines)
