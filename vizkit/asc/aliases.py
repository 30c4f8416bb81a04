"""pyasc's own module names, for a file that says `import asc`."""

import importlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

_SAME_PATHS = ("adv", "lib", "lib.host", "lib.runtime", "runtime", "runtime.config")
# pyasc's `asc` gathers the names of all these, so each stands for the whole of ours.
_LANGUAGE = ("basic", "core", "core.dtype", "core.enums", "core.struct", "core.tensor", "fwk")


@contextmanager
def imported_as_asc() -> Iterator[None]:
    """It hides an installed pyasc meanwhile."""
    modules = {f"asc.{path}": importlib.import_module(f"vizkit.asc.{path}") for path in _SAME_PATHS}
    modules["asc.language.adv"] = modules["asc.adv"]
    for name in ("asc", "asc.language", *(f"asc.language.{path}" for path in _LANGUAGE)):
        modules[name] = _language_as(name)
    for name, module in modules.items():
        parent, _, own = name.rpartition(".")
        if parent:
            setattr(modules[parent], own, module)
    vars(modules["asc.language.core.dtype"])["KnownTypes"] = modules["asc"]
    hidden = {name: sys.modules[name] for name in modules if name in sys.modules}
    sys.modules.update(modules)
    try:
        yield
    finally:
        for name in modules:
            sys.modules.pop(name, None)
        sys.modules.update(hidden)


def _language_as(name: str) -> ModuleType:
    ours, module = vars(sys.modules["vizkit.asc"]), ModuleType(name)
    vars(module).update({key: value for key, value in ours.items() if not key.startswith("_")})
    vars(module).update(__getattr__=ours["__getattr__"], __path__=[])
    return module
