"""The two builds of a kernel, which differ only in what an unset variable holds."""

import functools
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from vizkit.cpp.building import compiler
from vizkit.cpp.building.cache import is_whole
from vizkit.errors import InputError

_LINES = ("-g1",)
_TOO_OLD = "Unset C++ variables are not checked, because that needs g++ 12 or clang++ 13."
_PLAIN_FIELDS = (
    "Values that wrap in a parameter struct are not checked, because the kernel needs a field's exact type. "
    "Cast the field where it is passed to a template or bound to a reference."
)


class Builds(NamedTuple):
    poisoned: Path
    zeroed: Path | None
    notes: tuple[str, ...] = ()  # what they cannot check

    def are_whole(self) -> bool:
        return is_whole(self.poisoned) and (self.zeroed is None or is_whole(self.zeroed))


def build_both(preprocess: Callable[[dict[str, str]], compiler.Unit]) -> Builds:
    """`preprocess` gives the kernel's text with some more macros defined."""
    unit = preprocess({})
    try:
        return _built(unit)
    except InputError:
        builds = _built(preprocess({"VIZKIT_PLAIN_FIELDS": "1"}))
        return builds._replace(notes=(*builds.notes, _PLAIN_FIELDS))


def _built(unit: compiler.Unit) -> Builds:
    observing = _observing_flags(tuple(compiler.find_compiler()))
    if not observing:
        return Builds(compiler.build(unit, _LINES), None, (_TOO_OLD,))
    with ThreadPoolExecutor() as pool:
        poisoned, zeroed = (
            pool.submit(compiler.build, unit, (*_LINES, *observing, f"-ftrivial-auto-var-init={filling}"))
            for filling in ("pattern", "zero")
        )
        return Builds(poisoned.result(), zeroed.result())


@functools.cache
def _observing_flags(command: tuple[str, ...]) -> tuple[str, ...]:
    """Those that report each comparison to device/vizkit/observing.h. An old compiler has none."""
    asked = [*command, "-E", "-P", "-x", "c++", "-"]
    answer = subprocess.run(asked, input="__clang_major__ __GNUC__", capture_output=True, text=True, check=False)
    clang, gcc = (int(word) if word.isdigit() else 0 for word in [*answer.stdout.split(), "", ""][:2])
    if gcc >= 12 and not clang:
        # Unique symbols would be shared by the two builds.
        return ("-fsanitize-coverage=trace-cmp", "-fno-gnu-unique")
    if clang >= 13:
        allow_zeros = ("-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang",)
        tracing = ("-fsanitize-coverage=func,trace-pc,trace-cmp,no-prune", "-fno-sanitize-link-runtime")
        return (*tracing, *(allow_zeros if clang < 16 else ()))
    return ()
