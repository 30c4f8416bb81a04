"""The two builds of a kernel, which differ only in what an unset variable holds, and the build of its outline."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from vizkit.cpp.building import compiler
from vizkit.cpp.building.cache import is_whole
from vizkit.cpp.source.unit import Unit
from vizkit.errors import InputError

_LINES = ("-g1",)
_CLANG_WHOLE_TYPES = ("-fstandalone-debug",)  # it otherwise leaves out a struct that is only pointed to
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


def build_both(preprocess: Callable[[dict[str, str]], Unit]) -> Builds:
    """`preprocess` gives the kernel's text with some more macros defined."""
    unit = preprocess({})
    try:
        return _built(unit)
    except InputError:
        builds = _built(preprocess({"VIZKIT_PLAIN_FIELDS": "1"}))
        return builds._replace(notes=(*builds.notes, _PLAIN_FIELDS))


def build_outline(unit: Unit) -> Path:
    """A library that is only read, and describes every struct, used or not."""
    return compiler.build(unit, (*describing_flags(), "-fno-eliminate-unused-debug-types", "-nostdlib"))


def _built(unit: Unit) -> Builds:
    observing = _observing_flags()
    if not observing:
        return Builds(compiler.build(unit, describing_flags()), None, (_TOO_OLD,))
    with ThreadPoolExecutor() as pool:
        poisoned, zeroed = (
            pool.submit(compiler.build, unit, (*debugging, *observing, f"-ftrivial-auto-var-init={filling}"))
            for debugging, filling in ((describing_flags(), "pattern"), (_LINES, "zero"))
        )
        return Builds(poisoned.result(), zeroed.result())


def describing_flags() -> tuple[str, ...]:
    clang, _ = compiler.versions()
    return ("-gdwarf-4", *(_CLANG_WHOLE_TYPES if clang else ()))


def _observing_flags() -> tuple[str, ...]:
    """Those that report each comparison to device/vizkit/observing.h. An old compiler has none."""
    clang, gcc = compiler.versions()
    if gcc >= 12 and not clang:
        # Unique symbols would be shared by the two builds.
        return ("-fsanitize-coverage=trace-cmp", "-fno-gnu-unique")
    if clang >= 13:
        allow_zeros = ("-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang",)
        tracing = ("-fsanitize-coverage=func,trace-pc,trace-cmp,no-prune", "-fno-sanitize-link-runtime")
        return (*tracing, *(allow_zeros if clang < 16 else ()))
    return ()
