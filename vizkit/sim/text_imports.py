"""Importing the user's Python files from their text, never from a .pyc or an earlier import."""

import functools
import importlib.util
import linecache
import sys
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from vizkit.errors import InputError
from vizkit.sim.edited_modules import is_users_file

_loaded: dict[str, str] = {}  # each module's name, with its file


class _TextLoader(SourceFileLoader):
    """Python trusts a .pyc after an edit of the same size in the same second."""

    def get_code(self, fullname: str) -> CodeType:
        content = self.get_data(self.path)
        code = compile(content, self.path, "exec", dont_inherit=True)
        lines = [f"{line}\n" for line in importlib.util.decode_source(content).removesuffix("\n").split("\n")]
        # An entry with no time is never read again, so a trace shows this text even if the file changes meanwhile.
        linecache.cache[self.path] = (len(content), None, lines, self.path)
        _loaded[fullname] = self.path
        return code


class _TextFinder(PathFinder):
    @classmethod
    def find_spec(
        cls, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = super().find_spec(fullname, path, target)
        if spec and spec.origin and type(spec.loader) is SourceFileLoader and is_users_file(spec.origin):
            spec.loader = _TextLoader(fullname, spec.origin)
        return spec


def import_afresh() -> None:
    """Forgets what was imported this way before. It holds from then on, as a kernel may import more when it runs."""
    if _TextFinder not in sys.meta_path:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), _TextFinder)
    import_file.cache_clear()
    while _loaded:
        name, path = _loaded.popitem()
        sys.modules.pop(name, None)
        linecache.cache.pop(path, None)
    importlib.invalidate_caches()


@functools.cache
def import_file(path: Path) -> ModuleType:
    """Import the file with its folder on the path, as Python would for a script, but not as `__main__`."""
    name = f"vizkit_kernel_{path.stem}"
    loader = _TextLoader(name, str(path))
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.insert(0, str(path.parent))
    try:
        loader.exec_module(module)
    except (Exception, SystemExit) as error:
        # Python's own report, from the user's file onwards.
        frames = error.__traceback__
        while frames is not None and frames.tb_frame.f_code.co_filename != str(path):
            frames = frames.tb_next
        report = "".join(traceback.format_exception(type(error), error, frames)[frames is not None :])
        raise InputError(f"cannot import {path.name}:\n{report.rstrip()}") from error
    return module


def run_as_main(path: Path) -> None:
    """Run the file as `python FILE` would. Its exceptions pass through."""
    script, before = ModuleType("__main__"), sys.modules["__main__"]
    script.__file__ = str(path)
    code = _TextLoader("__main__", str(path)).get_code(f"vizkit_script_{path.stem}")
    sys.path.insert(0, str(path.parent))
    sys.modules["__main__"] = script
    try:
        exec(code, vars(script))
    finally:
        sys.modules["__main__"] = before
