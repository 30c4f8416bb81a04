"""An operator as the command line names it: a port, a folder as FOLDER[:TYPE], or a kernel as FILE:FUNCTION."""

import inspect
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from vizkit import catalog
from vizkit.api.functions import compile_kernel, compile_operator
from vizkit.asc.aliases import imported_as_asc
from vizkit.cli import terminal
from vizkit.errors import InputError, nearest
from vizkit.launching.operator import GOLDEN, Operator
from vizkit.sim.text_imports import import_afresh, import_file

CPP_TARGET = re.compile(r"(?P<file>.+?\.(?:cpp|cc|cxx|asc|cce|h|hpp))(?::(?P<entry>[^/]*))?", re.IGNORECASE)


def names_a_kernel(target: str) -> bool:
    """Whether `target` points into a file. An operator's name has neither a dot nor a colon."""
    return "." in target or ":" in target


def load_operator(
    target: str,
    tiler: str | None = None,
    reference: str | None = None,
    defines: Sequence[str] | None = None,
    include_dirs: Sequence[Path] | None = None,
) -> Operator:
    """The operator that a port's name, a folder or a kernel's file stands for, with its tiler and reference."""
    macros = macros_of(defines)
    if folder := _folder_and_type(target):
        if tiler:
            raise InputError("--tiler is for a bare kernel; a folder has its own. To change its values, use --tiling.")
        judge = _folders_reference(reference)
        return compile_operator(*folder, defines=macros, include_dirs=include_dirs or ()).with_reference(judge)
    helpers = {role: name for role, name in (("tiler", tiler), ("reference", reference)) if name}
    if cpp := CPP_TARGET.fullmatch(target):
        _require_files(helpers, "a C++ kernel")
        import_afresh()
        kernel = compile_kernel(cpp["file"], cpp["entry"], defines=macros, include_dirs=include_dirs or ())
        return catalog.operator_for(kernel, **{role: load_kernel(name) for role, name in helpers.items()})
    if defines or include_dirs:
        raise InputError("-D and -I are for a C++ kernel, such as my.cpp:entry, or for an operator's folder")
    if not names_a_kernel(target):
        if tiler:
            raise InputError(f"--tiler is for your own kernel; {target} has its own")
        _require_files(helpers, "an operator")
        if os.path.isdir(os.path.join(target, "op_host")):
            terminal.say_notes([f"This is vizkit's own {target}. For the folder of that name, write ./{target}\n"])
        if reference:
            import_afresh()
        return catalog.operator_for(target, reference=load_kernel(reference) if reference else None)
    import_afresh()
    file = target.rpartition(":")[0]
    functions = {role: load_kernel(name if ":" in name else f"{file}:{name}") for role, name in helpers.items()}
    return catalog.operator_for(load_kernel(target), **functions)


def macros_of(defines: Sequence[str] | None) -> dict[str, str | int]:
    return {name: value if equals else 1 for name, equals, value in (each.partition("=") for each in defines or ())}


def _folder_and_type(target: str) -> tuple[str, str | None] | None:
    """A port's bare name is the port, wherever the command is typed. A mistyped path counts, to be refused as one."""
    if "/" not in target and target in catalog.port_names():
        return None
    if os.path.isdir(os.path.expanduser(target)):
        return target, None
    path, _, name = target.rpartition(":") if ":" in os.path.basename(target) else (target, "", "")
    is_mistyped = "/" in path and not Path(path).suffix and not os.path.isfile(path)
    return (path, name or None) if is_mistyped or os.path.isdir(os.path.expanduser(path)) else None


def _folders_reference(name: str | None) -> Callable[..., object] | str | None:
    if name is None or name == GOLDEN:
        return name
    if ":" not in name:
        raise InputError(f"beside a folder, --reference is {GOLDEN} for its golden.py, or FILE.py:FUNCTION; got {name}")
    import_afresh()
    return load_kernel(name)


def naming_words(
    target: str, tiler: str | None, reference: str | None, defines: Sequence[str] | None, folders: Sequence[Path] | None
) -> list[str]:
    """The arguments of `load_operator`, as the words of a command again."""
    words = [f"./{target}" if target.startswith("-") else target]
    words += ["--tiler", tiler] if tiler else []
    words += ["--reference", reference] if reference else []
    words += [word for define in defines or () for word in ("-D", define)]
    return words + [word for folder in folders or () for word in ("-I", str(folder))]


def _require_files(helpers: Mapping[str, str], beside: str) -> None:
    for role, name in helpers.items():
        if ":" not in name:
            raise InputError(f"beside {beside}, --{role} names its Python file too, as in host.py:{name}")


def load_kernel(target: str) -> Callable[..., object]:
    file, _, name = target.rpartition(":")
    if not file or not name.isidentifier():
        raise InputError(f"{target!r} does not say which function is the kernel; write it like my_kernels.py:add")
    path = Path(file).expanduser()
    if path.suffix != ".py":
        raise InputError(f"a kernel must be in a Python or C++ file (.py, .cpp, .asc), got {file!r}")
    if not path.is_file():
        raise InputError(f"the file {file!r} does not exist")

    with imported_as_asc():
        module = import_file(path.resolve())
    kernel = getattr(module, name, None)
    if not callable(kernel):
        functions = [name for name, value in vars(module).items() if inspect.isfunction(inspect.unwrap(value))]
        raise InputError(f"{file} has no function named {name!r}. {nearest(name, functions)}")
    return kernel
