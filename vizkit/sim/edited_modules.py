"""Python keeps running a module's old code after its file is edited. A launch refuses to."""

import dis
import functools
import inspect
import marshal
import os
import struct
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from vizkit.errors import InputError

_NOT_USERS = (f"{sysconfig.get_path('stdlib')}{os.sep}", f"{Path(__file__).parents[1]}{os.sep}")
_INSTALLED = {"site-packages", "dist-packages"}
_PYC_HEADER = 16  # bytes: the magic number, flags, and the source's time and size
Namespace = dict[str, Any]


class _Compiled(NamedTuple):
    module: CodeType
    codes: frozenset[CodeType]  # the module's, and those of all its functions
    imports: frozenset[str]  # dotted names that may be modules; relative ones have no package


class _Module(NamedTuple):
    spec: ModuleSpec
    now: _Compiled | None  # its file as it is now, unless that does not compile
    values: list[object]  # these may hold functions that outlived a reload


# By file: the import that was last seen, and the code that it ran. A reload makes a new spec.
_imported: dict[str, tuple[ModuleSpec, CodeType | None]] = {}


def is_users_file(path: str) -> bool:
    return not path.startswith(_NOT_USERS) and _INSTALLED.isdisjoint(path.split(os.sep))


def note_imports(function: Any) -> None:
    """Called as a function is defined, so that even an edit before its first launch is seen."""
    for module in _modules(function):
        _imported_code(module)


def refuse_edited(function: Any) -> None:
    for module in _modules(function):
        functions = [each.__code__ for each in map(_function, module.values) if each]
        own = {code for code in functions if code.co_filename == module.spec.origin}
        if module.now is None or _imported_code(module) != module.now.module or not own <= module.now.codes:
            # Python trusts a .pyc after an edit of the same size in the same second, so a reload might not help.
            with suppress(OSError):
                os.unlink(str(module.spec.cached))
            raise InputError(
                f"{Path(str(module.spec.origin)).name} was edited after Python imported it, so its old code would "
                f"run. Restart Python, or call importlib.reload on {module.spec.name} and import from it again."
            )


def _modules(function: Any) -> Iterator[_Module]:
    """The function's own module, the modules of what it uses, and the user's modules that those import."""
    function = _function(function.func if isinstance(function, functools.partial) else function)
    if function is None:
        return
    names = {name for code in _nested(function.__code__) for name in code.co_names}
    used = [function, *(function.__globals__.get(name) for name in names)]
    waiting, seen = [_namespace(each) for each in used], set()
    while waiting:
        namespace = waiting.pop()
        if id(namespace) not in seen and (spec := _users_spec(namespace)):
            seen.add(id(namespace))
            now = _compiled(str(spec.origin), Path(str(spec.origin)).read_bytes())
            yield _Module(spec, now, [*used, *namespace.values()])
            for name in now.imports if now else ():
                waiting += [_namespace(sys.modules.get(each)) for each in (name, f"{spec.parent}.{name}")]


def _namespace(value: object) -> Namespace:
    if isinstance(value, type):
        value = sys.modules.get(value.__module__)
    if isinstance(value, ModuleType):
        return vars(value)
    function = _function(value)
    return getattr(function, "__globals__", {})


def _function(value: object) -> FunctionType | None:
    inner = inspect.getattr_static(value, "__wrapped__", value) if callable(value) else value
    return inner if isinstance(inner, FunctionType) else None


def _users_spec(namespace: Namespace) -> ModuleSpec | None:
    """Other loaders, such as pytest's, change the code as they import it. A running script cannot be reloaded."""
    spec: ModuleSpec | None = namespace.get("__spec__")
    if spec is None or type(spec.loader) is not SourceFileLoader or namespace.get("__name__") == "__main__":
        return None
    return spec if is_users_file(str(spec.origin)) and os.path.isfile(str(spec.origin)) else None


def _imported_code(module: _Module) -> CodeType | None:
    path = str(module.spec.origin)
    if path not in _imported or _imported[path][0] is not module.spec:
        _imported[path] = module.spec, _cached_code(module.spec) or (module.now.module if module.now else None)
    return _imported[path][1]


def _cached_code(spec: ModuleSpec) -> CodeType | None:
    """The code in the module's .pyc, if the import must have either read it or written it."""
    with suppress(OSError, EOFError, ValueError):
        content, source = Path(str(spec.cached)).read_bytes(), os.stat(str(spec.origin))
        was_read = content[8:_PYC_HEADER] == struct.pack("<II", int(source.st_mtime) % 2**32, source.st_size)
        was_written = not sys.dont_write_bytecode and os.access(os.path.dirname(str(spec.cached)), os.W_OK)
        if content.startswith(MAGIC_NUMBER) and (was_read or was_written):
            code: CodeType = marshal.loads(content[_PYC_HEADER:])
            return code
    return None


@functools.lru_cache(maxsize=256)
def _compiled(path: str, content: bytes) -> _Compiled | None:
    try:
        module = compile(content, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return None
    imports, package = set(), ""
    for step in (step for code in _nested(module) for step in dis.get_instructions(code)):
        if step.opname == "IMPORT_NAME":
            package = step.argval
            imports.add(package)
        elif step.opname == "IMPORT_FROM":
            imports.add(f"{package}.{step.argval}".lstrip("."))
    return _Compiled(module, frozenset(_nested(module)), frozenset(imports))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
