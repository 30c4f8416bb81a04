"""Choosing which files make an operator's host, by building it and seeing what it lacks."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from vizkit.cpp.building.host_headers import hides_repositorys, host_stand_in
from vizkit.cpp.building.includes import find_includes
from vizkit.cpp.building.project import families_of
from vizkit.cpp.folders import host_compiler, symbols
from vizkit.cpp.folders.host import Host
from vizkit.cpp.folders.host_compiler import HostUnit
from vizkit.cpp.folders.kernel_source import defines_in, same_name
from vizkit.cpp.folders.layout import Layout
from vizkit.cpp.folders.repository_headers import stand_in_outside_repository
from vizkit.errors import InputError, nearest

_COMMENT = re.compile(rb'"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/', re.DOTALL)
_OP_ADD = re.compile(rb"\bOP_ADD\s*\(\s*(\w+)")
_TILER = re.compile(rb"\bIMPL_OP(?:_OPTILING)?\s*\(\s*(\w+)\s*\)[^;]*\.\s*Tiling\s*\(")
_INCLUDE_BY_MACRO = re.compile(rb"^[ \t]*#[ \t]*include[ \t]+\w", re.MULTILINE)
_KEY_DECLARATION = re.compile(rb"^\s*ASCENDC_TPL_ARGS_DECL\s*\(", re.MULTILINE)


class HostBuild:
    """An operator's own files must compile. Others are added only for a symbol, tiler or inference that is missing."""

    def __init__(self, layout: Layout, name: str | None, defines: Mapping[str, str]) -> None:
        self._layout, self._name = layout, name
        self._defines = _host_defines(layout) | dict(defines)
        self._units: dict[Path, HostUnit] = {}
        self._objects: dict[Path, Path] = {}
        self._failures: dict[Path, str] = {}
        self._codes: dict[Path, bytes] = {}
        self._runtime: list[Path] = []
        self._missing: list[str] = []  # the symbols that are bound to traps
        self._own = self._own_files()
        self._refuse_copies()

        self._compile(self._own, required=True)
        self.host = self._link()
        self.type = self._choose(list(self.host.describe().definitions))
        self._add_registrations()

    @property
    def notes(self) -> tuple[str, ...]:
        failed = {path: text for path, text in self._failures.items() if families_of(path) is None}
        return tuple(
            f"{path.name} is left out of the host, as it does not compile: {text.splitlines()[0]}"
            for path, text in failed.items()
        )

    @property
    def units(self) -> list[HostUnit]:
        return [self._units[path] for path in self._objects]

    def relinked(self, objects: Mapping[Path, Path]) -> Host:
        """Another program, with these objects for the files that they stand for. They come first, and so prevail."""
        others = [built for path, built in self._objects.items() if path not in objects]
        return self._with_traps([*objects.values(), *others, *self._runtime], self._missing)

    def add_key_declaration(self, kernel: Path, folders: Sequence[Path]) -> None:
        """A tiler may compute a template key by hand, and never include the header that declares it."""
        known = {path.resolve() for each in self._objects for path in self._units[each].includes.contents}
        reached = find_includes(kernel, [kernel.parent, *folders], lambda name: None, self._layout.disk).contents
        declaring = [path for path, content in reached.items() if _KEY_DECLARATION.search(content) and path != kernel]
        headers = [path for path in declaring if self._layout.is_for_chip(path)]
        if not any(path.resolve() in known for path in headers) and self._compile(headers[:1]):
            self.host = self._link()

    def _own_files(self) -> list[Path]:
        """In a project of several operators, the others' files are left out, so that their faults do not matter."""
        files = self._layout.sources(self._layout.folder)
        if not files:
            raise InputError(
                f"{self._layout.folder / 'op_host'} has no .cpp file for {self._layout.soc}. "
                "It should hold the operator's definition and tiler."
            )
        types = {path: [name.decode() for name in _OP_ADD.findall(self._code(path))] for path in files}
        defined = list(dict.fromkeys(name for names in types.values() for name in names))
        if len(defined) < 2:
            return files
        chosen = self._choose(defined)
        ours = [path for path in files if chosen in types[path]]
        theirs = [path for path in files if types[path] and path not in ours]
        their_folders = {path.parent for path in theirs} - {path.parent for path in ours}
        their_folders.discard(self._layout.folder / "op_host")
        return [path for path in files if path not in theirs and path.parent not in their_folders]

    def _refuse_copies(self) -> None:
        """A backup beside a tiler would link, and could run in its place. Under an #if, the two may never meet."""
        seen: dict[tuple[Path, str, bytes], Path] = {}
        for path in (each for each in self._own if not re.search(rb"#\s*if", self._code(each))):
            for what, pattern in (("a tiler", _TILER), ("a definition", _OP_ADD)):
                for name in pattern.findall(self._code(path)):
                    if (first := seen.setdefault((path.parent, what, name), path)) != path:
                        raise InputError(
                            f"Both {first.name} and {path.name} register {what} for {name.decode()}. "
                            f"Every .cpp file under op_host is built, so move the spare one out of {path.parent}."
                        )

    def _choose(self, types: Sequence[str]) -> str:
        folder = self._layout.folder
        if not types:
            raise InputError(f"No file in {folder / 'op_host'} defines an operator: one must end with OP_ADD(Type).")
        if self._name in types:
            return str(self._name)
        if named := [each for each in types if same_name(each, self._name or folder.name)]:
            return named[0]
        if self._name:
            raise InputError(f"{folder.name} defines no operator {self._name}. {nearest(self._name, types)}")
        if len(types) > 1:
            raise InputError(
                f"{folder.name} defines several operators: {', '.join(types)}. "
                f'Choose one, as {folder.name}:{types[0]} or name="{types[0]}".'
            )
        return types[0]

    def _add_registrations(self) -> None:
        """The tiler or the inference may be registered by a dependency, or by a file named for another chip."""
        registration = re.compile(rb"\b[A-Z][A-Z_0-9]+\s*\(\s*\"?" + re.escape(self.type.encode()) + rb"\"?\s*[,)]")
        for has, words in (("has_tiler", (b"TILING", b"Tiling")), ("has_infer_shape", (b"INFER", b"InferShape"))):
            if self._registers(has):
                continue
            mentioning = self._spare(lambda code: registration.search(code) is not None)
            files = [path for path in mentioning if any(word in self._code(path) for word in words)]
            for_chip = [path for path in files if self._layout.is_for_chip(path)]
            for attempt in (for_chip, files):
                if not self._registers(has) and self._compile(attempt):
                    self.host = self._link()
            failed = [path for path in (files if has == "has_tiler" else for_chip) if path in self._failures]
            if failed and not self._registers(has):
                raise InputError(self._failures[failed[0]])
        if not self._registers("has_tiler") and (absent := self._layout.absent_dependencies):
            raise InputError(
                f"No file of {self._layout.folder.name} registers a tiler for {self.type}, and it depends on "
                f"{', '.join(absent)}, which was not found. Add its repository to the include path (-I, include_dirs=)."
            )

    def _registers(self, has: str) -> bool:
        return getattr(self.host.describe().implementations.get(self.type), has, False)

    def _link(self) -> Host:
        """The user's objects come first, so that an inline function keeps their debug information."""
        while True:
            objects = [*self._objects.values(), *self._runtime]
            linked = host_compiler.link(objects, allow_twins=self._allows_twins)
            self._missing = [] if isinstance(linked, Path) else linked
            if isinstance(linked, Path):
                return Host(linked)
            if not self._compile(self._defining(linked)):
                return self._with_traps(objects, linked)

    @property
    def _allows_twins(self) -> bool:
        return len(self._objects) > len(self._own)

    def _with_traps(self, objects: Sequence[Path], missing: Sequence[str]) -> Host:
        code = b"\n".join(each for unit in self.units for each in unit.includes.contents.values())
        while True:  # a linker may report only the first few
            linked = host_compiler.link(objects, symbols.traps(missing, code) if missing else "", self._allows_twins)
            if isinstance(linked, Path):
                return Host(linked)
            if set(linked) <= set(missing):
                raise InputError(f"The host does not link, as nothing defines {', '.join(linked)}.")
            missing = [*missing, *linked]

    def _defining(self, missing: Iterable[str]) -> list[Path]:
        """For each symbol, the nearest files that look as if they define it."""
        files = []
        for symbol in missing:
            found = self._spare(symbols.definition_test(symbol))
            files += [path for path in found if _operator_of(path) == _operator_of(found[0])]
        return list(dict.fromkeys(files))

    def _spare(self, wanted: Callable[[bytes], bool]) -> list[Path]:
        """The files that have not been tried, nearest first. Another operator's definition is never wanted."""
        layout = self._layout
        included = [path for each in self._objects for path in self._units[each].includes.contents]
        operators = [layout.folder, *layout.dependencies, *filter(None, map(_operator_of, included))]
        files = [path for operator in dict.fromkeys(operators) for path in layout.spare_sources(operator)]
        files += layout.common_sources()
        untried = [path for path in dict.fromkeys(files) if path not in self._objects and path not in self._failures]
        return [path for path in untried if not path.stem.endswith("_def") and wanted(self._code(path))]

    def _compile(self, files: Iterable[Path], required: bool = False) -> bool:
        """Whether an object was added."""
        new = [path for path in files if path not in self._objects and path not in self._failures]
        self._units |= {path: self._unit(path) for path in new}
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runtime = pool.map(host_compiler.compile_runtime, host_compiler.runtime_files() if required else ())
            jobs = {path: pool.submit(host_compiler.compile_unit, self._units[path], not required) for path in new}
            for path, job in jobs.items():
                try:
                    self._objects[path] = job.result()
                except InputError as error:
                    if required:
                        pool.shutdown(cancel_futures=True)
                        raise
                    self._failures[path] = str(error)
            self._runtime += runtime
        return any(path in self._objects for path in new)

    def _unit(self, path: Path) -> HostUnit:
        layout = self._layout
        folders = list(dict.fromkeys([*layout.include_dirs, (_operator_of(path) or layout.folder) / "op_host"]))
        stand_in = host_stand_in if layout.root else stand_in_outside_repository
        includes = find_includes(path, folders, layout.locate, layout.disk, stand_in, hides_repositorys)
        unit = HostUnit(path, includes, folders, self._defines)
        if any(_INCLUDE_BY_MACRO.search(content) for content in includes.contents.values()):
            includes.contents |= {each: layout.disk.content(each) for each in host_compiler.files_read(unit)}
        return unit

    def _code(self, path: Path) -> bytes:
        """A file without its comments."""
        if path not in self._codes:
            text = self._layout.disk.text(path).encode()
            self._codes[path] = _COMMENT.sub(lambda found: found[0] if found[0].startswith(b'"') else b" ", text)
        return self._codes[path]


def _operator_of(path: Path) -> Path | None:
    parents = Path(os.path.normpath(path)).parents
    return next((each.parent for each in parents if each.name == "op_host"), None)


def _host_defines(layout: Layout) -> dict[str, str]:
    commands = [each for each in layout.commands(layout.folder) if each.file.parent.name != "op_kernel"]
    defining = ("add_definitions", "add_compile_definitions", "target_compile_definitions")
    options = []
    for command in (each for each in commands if each.name in defining):
        words = command.words[1:] if command.name.startswith("target") else command.words
        macros = [word for word in words if word not in ("PRIVATE", "PUBLIC", "INTERFACE")]
        options += [f"-D{word.removeprefix('-D')}" for word in macros]
    return defines_in(options)
