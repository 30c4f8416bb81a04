"""Running the system's C++ compiler, with errors that start at the user's line."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from vizkit.cpp.building import declared_header
from vizkit.cpp.building.cache import cached
from vizkit.cpp.building.includes import Includes, write_decoded
from vizkit.cpp.reflection.elf import NEEDS_ELF
from vizkit.cpp.source.unit import DEVICE_HEADERS, LINE_MARKER, Unit, is_users
from vizkit.errors import InputError
from vizkit.inputs.text_files import read_text
from vizkit.isa import INSTRUCTIONS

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
# A kernel's own functions and variables come before those of the same name in libc.
_LINK_FLAGS = ("-shared", "-pipe", "-Wl,-Bsymbolic")
_MISSING = re.compile(r"fatal error: (?:'(.+)' file not found|(.+): No such file or directory)")
_PLACE = re.compile(r"^(?!In file included)(?P<file>[^\s].*?):(?P<line>\d+):(?:\d+:)?\s*(?P<text>.*)$", re.MULTILINE)
_UNDECLARED = re.compile(
    r"'(?:\w+::)*(\w+)' (?:was not declared|is not a member of 'AscendC|has not been declared"
    r"|does not name a|in namespace 'AscendC)"
    r"|(?:no arguments to|has no member named|no (?:member|type|template) named"
    r"|undeclared identifier|unknown type name) '(\w+)'"
)
_ESCAPED_BYTES = re.compile(r"\\\\|(?:\\[23][0-7][0-7])+")
_NO_ROOM = re.compile(r"No space left on device|File size limit exceeded|File too large|Disk quota exceeded")
NO_STRUCT = "tiling_struct_not_found"


def find_compiler() -> list[str]:
    if sys.platform in ("darwin", "win32", "cygwin"):
        raise InputError(f"C++ kernels do not run on this system. {NEEDS_ELF}")
    named = shlex.split(os.environ.get("CXX", ""))
    for command in [named] if named else [["g++"], ["clang++"]]:
        if found := shutil.which(command[0]):
            return [os.path.abspath(found), *command[1:]]
    reason = f"CXX names {named[0]}, which was not found" if named else "neither g++ nor clang++ is on the PATH"
    raise InputError(
        f"C++ kernels need a C++17 compiler, and {reason}. Install one (environment.yml brings it), or set CXX."
    )


@contextmanager
def _scratch() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder).resolve()
    except OSError as error:
        raise InputError(
            f"Cannot build the kernel in the temporary folder: {error.strerror or error}. "
            "Make room there, or set TMPDIR to another folder."
        ) from None


def _run(*arguments: str, text: str, folder: Path) -> str:
    """The compiler looks for quoted headers in its working folder first, so `folder` must hold none."""
    result = subprocess.run(
        [*find_compiler(), *_FLAGS, *arguments, "-"],
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=os.environ | {"LC_ALL": "C"},  # its messages are read below
        cwd=folder,
        check=False,
    )
    if result.returncode and (no_room := _NO_ROOM.search(result.stderr)):
        raise OSError(no_room[0])
    if result.returncode:
        raise InputError(explain(result.stderr))
    return result.stdout


def preprocess(text: str, folders: Sequence[Path], defines: Mapping[str, str], includes: Includes) -> Unit:
    with _scratch() as scratch:
        # Both are deep enough for names that start with ../
        empty, stubs = scratch.joinpath("empty", *"abcdef"), scratch.joinpath("stubs", *"abcdef")
        empty.mkdir(parents=True)
        stubs.mkdir(parents=True)
        decoded = scratch / "decoded"
        root = str(decoded) if includes.needs_decoding else ""
        if root:
            write_decoded(includes, decoded)
        for name, found in includes.elsewhere.items():
            if scratch / "stubs" in (stub := (stubs / name).resolve()).parents:
                stub.parent.mkdir(parents=True, exist_ok=True)
                stub.write_bytes(os.fsencode(f'#include "{root}{found}"\n' if found else ""))
        declared = scratch / "declared" / declared_header.NAME
        declared.parent.mkdir(parents=True)
        declared.write_text(declared_header.header(INSTRUCTIONS.values()), "utf-8")
        # The originals follow their decoded copies, for a header that only a macro names.
        searched = [
            DEVICE_HEADERS,
            scratch / "declared",
            *(f"{root}{folder}" for folder in folders),
            *folders,
            DEVICE_HEADERS / "fallback",
            stubs,
        ]
        options = [*(f"-I{folder}" for folder in searched), *(f"-D{name}={value}" for name, value in defines.items())]
        output = _run("-E", *options, "-x", "c++", text=text, folder=empty)
        output = LINE_MARKER.sub(lambda marker: _ESCAPED_BYTES.sub(_unescaped, marker[0]), output)
        output = output.replace(str(declared), str(DEVICE_HEADERS / declared_header.NAME))  # so it counts as ours
        return Unit(output.replace(str(decoded), "").replace(str(scratch), "<scratch>"))


def expand(text: str, defines: Mapping[str, str]) -> str:
    """Text that includes nothing, with its #if branches chosen and its macros expanded."""
    with _scratch() as scratch:
        options = [f"-D{name}={value}" for name, value in defines.items()]
        return _run("-E", "-P", *options, "-x", "c++", text=text, folder=scratch)


def _unescaped(escape: re.Match[str]) -> str:
    """clang++ writes a path's bytes past ASCII in octal, and then does not read them back."""
    if escape[0] == "\\\\":
        return escape[0]
    return os.fsdecode(bytes(int(digits, 8) for digits in escape[0].split("\\")[1:]))


def build(unit: Unit, flags: Sequence[str]) -> Path:
    """The shared library. The same text, flags and compiler give the same file, built once."""

    def make() -> bytes:
        with _scratch() as scratch:
            _run(*_LINK_FLAGS, *flags, "-o", "kernel.so", "-x", "c++-cpp-output", text=unit.text, folder=scratch)
            return (scratch / "kernel.so").read_bytes()

    compiler = find_compiler()
    return cached(f"{compiler} {Path(compiler[0]).stat().st_mtime_ns} {_FLAGS} {_LINK_FLAGS} {flags} {unit.text}", make)


def explain(errors: str) -> str:
    """The first error, placed at the nearest line of the user's own code."""
    places = list(_PLACE.finditer(errors))
    first = next((at for at, place in enumerate(places) if "error:" in place["text"]), None)
    if first is None:
        return f"The kernel does not compile:\n{errors.strip()[:2000]}"
    problem = places[first]["text"].partition("error:")[2].strip()
    nearest_first = [places[first], *places[:first], *places[first + 1 :]]
    place = next((each for each in nearest_first if is_users(each["file"])), places[first])
    lines = [f"{Path(place['file']).name}:{place['line']}: {problem}"]
    if Path(place["file"]).is_file():
        source = read_text(place["file"]).split("\n")
        lines += [f"    {line.strip()}" for line in source[int(place["line"]) - 1 : int(place["line"])]]
    names = dict.fromkeys(found[1] or found[2] for found in _UNDECLARED.finditer(errors))
    if missing := _MISSING.search(places[first]["text"]):
        header = missing[1] or missing[2]
        lines.append(f"A header was not found. Add the folder of {header} to the include path (-I, include_dirs=).")
    elif (undeclared := _UNDECLARED.search(problem)) and (name := undeclared[1] or undeclared[2]).startswith("DTYPE_"):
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
    return "\n".join(lines)
