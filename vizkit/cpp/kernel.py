"""A C++ kernel: binding a launch's arguments to its entry, and running it."""

import ctypes
import inspect
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from vizkit.cpp import structs
from vizkit.cpp.building.builds import Builds
from vizkit.cpp.building.kernel_files import KernelFiles
from vizkit.cpp.program import CHIP_MACROS, Program
from vizkit.cpp.running import lists
from vizkit.cpp.running.bridge import NO_WORKSPACE, Bridge, pointer_to
from vizkit.cpp.running.isolation import isolated
from vizkit.cpp.running.native import Argument, Library
from vizkit.cpp.scanning import Parameter
from vizkit.errors import InputError
from vizkit.inputs.chip_text import choose_chip
from vizkit.inputs.tiling_text import GivenTiling
from vizkit.inputs.value_text import whole_number
from vizkit.sim.arguments import as_tensor, bound, chosen_blocks
from vizkit.sim.compiled import CompiledKernel
from vizkit.sim.launch import launch
from vizkit.sim.pointers import GlobalAddress
from vizkit.sim.running import current
from vizkit.trace import Recording, Tiling
from vizkit.trace.progress import Report, progress_if_long

_SLACK = 1 << 16  # zeros after the tiling, for a kernel that reads it as a longer struct


class CppKernel(CompiledKernel):
    """What `compile_kernel` returns. It is built again whenever a launch needs another build, or a file has changed."""

    def __init__(
        self, path: str | os.PathLike[str], entry: str | None, defines: Mapping[str, Any], include_dirs: Iterable[Any]
    ) -> None:
        self._entry, self._defines = entry, dict(defines) if isinstance(defines, Mapping) else defines
        self._files = KernelFiles(path, include_dirs)
        self._programs: dict[str, Program] = {}
        self._adopt(self._first_program())
        if not (self._program.needs_arguments or self._files.tests_the_chip):
            self._program.builds({}, None, {})

    def _program_for(self, family: str) -> Program:
        family = "A2" if CHIP_MACROS[family] == CHIP_MACROS["A2"] else family
        if family not in self._programs:
            self._programs[family] = Program(self._files, self._entry, self._defines, family)
        return self._programs[family]

    def _every_program(self) -> Iterator[Program]:
        """One for each chip that the files tell apart, and can be read for."""
        for family in CHIP_MACROS if self._files.tests_the_chip else ["A2"]:
            with suppress(InputError):
                yield self._program_for(family)

    def _first_program(self) -> Program:
        """It describes the entry until a launch names a chip. If no chip has one, the A2's error is raised."""
        return next(self._every_program(), None) or self._program_for("A2")

    def _refresh(self) -> None:
        if self._files.edited():
            self._files, self._programs = KernelFiles(self._files.path, self._files.folders[1:]), {}
        if self._program not in self._programs.values():
            self._adopt(self._first_program())

    def _adopt(self, program: Program) -> None:
        self._program = program
        self.__name__, self._parameters = program.name, program.entry.parameters
        by_type = [each for each in self._parameters if self._structs_in(each)]
        by_name = [each for each in self._parameters if "*" in each.type and "tiling" in each.name.lower()]
        self.tiling_parameter = next((each.name for each in (*by_type, *by_name)), None)

        optional = {each.name for each in program.template} | {"tiling_key"}
        optional |= {each.name for each in self._parameters if "workspace" in each.name.lower()}
        self._pointers = [each.name for each in self._parameters if "*" in each.type]
        self._pointers = [name for name in self._pointers if name != self.tiling_parameter]
        names = dict.fromkeys([*(each.name for each in (*self._parameters, *program.template)), "tiling_key"])
        described = [_parameter(name, name in optional, name in self._pointers) for name in names]
        self._signature = inspect.Signature(sorted(described, key=lambda each: each.default is None))

    @property
    def __signature__(self) -> inspect.Signature:  # type: ignore[override]
        self._refresh()
        return self._signature

    def __repr__(self) -> str:
        parameters = ", ".join(each.name for each in self._parameters)
        return f"<C++ kernel {self.__name__}({parameters}) of {self._program.path.name}>"

    def tiling_fields(self) -> list[str]:
        self._refresh()
        return _field_names(self._every_program())

    def read_tiling(self, *sources: Any) -> GivenTiling:
        return self._tiling(sources, self.tiling_fields())

    def _tiling(self, sources: Any, names: list[str]) -> GivenTiling:
        try:
            return structs.merged(sources, names)
        except InputError as error:
            unfound = "" if names else " No tiling struct was found: include its header, or pass its raw bytes."
            raise InputError(f"{self.__name__}: {error}{unfound}") from None

    def launch(self, arguments: Mapping[str, Any], **options: Any) -> Recording:
        self._refresh()
        chip = choose_chip(options.get("chip"), options.get("family"))
        self._adopt(self._program_for(chip.family or options.get("family") or "A2"))
        listed = lists.spread(arguments, self._pointers) if isinstance(arguments, Mapping) else {}
        values = bound(self, self.__name__, {**arguments, **dict.fromkeys(listed)} if listed else arguments)
        values = {name: value for name, value in values.items() if value is not None}
        template = {each.name: values.pop(each.name) for each in self._program.template if each.name in values}
        struct = GivenTiling()
        if self.tiling_parameter:
            struct = self._tiling((values.pop(self.tiling_parameter, {}),), _field_names([self._program]))
        key = values.get("tiling_key", struct.launch.get("key"))
        key = None if key is None else whole_number(key, "tiling_key")
        struct.launch["key"] = key or 0

        tensors = {name: tensor.spec.dtype for name, value in values.items() if (tensor := as_tensor(name, value, 0))}
        shapes: dict[str, dict[str, tuple[int, ...]]] = {name: {} for name in listed}
        for name, members in listed.items():
            for member, value in members.items():
                if not (tensor := as_tensor(member, value, 0)):
                    raise InputError(f"{name} is a list, so it needs arrays or TensorSpecs, not {value!r}.")
                values[member], shapes[name][member] = value, tensor.spec.shape
                tensors.setdefault(name, tensor.spec.dtype)
        for each in self._parameters:
            value = values.get(each.name)
            if each.name in self._pointers and value is not None and each.name not in tensors:
                raise InputError(f"{each.name} points into GM, so it needs an array or a TensorSpec, not {value!r}.")
            if each.name not in (*self._pointers, self.tiling_parameter) and not isinstance(
                value, int | float | np.number
            ):
                raise InputError(f"{each.name} is a {each.type}, so it needs a number, not a {type(value).__name__}.")
        builds = self._program.builds(tensors, key, template)
        traced = chosen_blocks(options["block_dim"], options.get("blocks"))[1]
        if options.get("blocks") is not None:
            options["blocks"] = traced

        def job(after_call: Callable[[], None], report: Report) -> Recording:
            return self._run(builds, values, shapes, struct, after_call, options | {"report": report})

        with progress_if_long(f"Tracing {self.__name__}", len(traced), "block") as report:
            return isolated(job, report)

    def _run(
        self,
        builds: Builds,
        values: dict[str, Any],
        shapes: Mapping[str, Mapping[str, tuple[int, ...]]],
        struct: GivenTiling,
        after_call: Callable[[], None],
        options: dict[str, Any],
    ) -> Recording:
        library, zeroed = Library(builds.poisoned), Library(builds.zeroed) if builds.zeroed else None
        data, options = b"", options | {"notes": (*options.get("notes", ()), *builds.notes)}
        for each in self._parameters:
            if each.name == self.tiling_parameter:
                layouts, likeliest = structs.layouts(library.functions), self._program.struct_for(struct.launch["key"])
                layouts = dict(sorted(layouts.items(), key=lambda item: item[0] != likeliest))
                own = {name: layout for name, layout in layouts.items() if name in self._structs_in(each)}
                data, fields, notes = structs.fill(each.name, struct, own or layouts)
                block_dim = whole_number(options["block_dim"], "block_dim")
                if (logged := struct.launch.get("block_dim", block_dim)) != block_dim:
                    notes.append(f"The tiling says block_dim {logged}, and the launch has {block_dim}.")
                options = options | {
                    "tiling": Tiling(struct.launch["key"], block_dim, fields),
                    "notes": (*notes, *builds.notes),
                }
        held = ctypes.create_string_buffer(data, len(data) + _SLACK)

        def packed(name: str, value: Any) -> Argument:
            if name == self.tiling_parameter:
                return Argument(ctypes.addressof(held))
            if name in shapes:
                return Argument(ctypes.addressof(value))
            if name in self._pointers:
                absent = NO_WORKSPACE if "workspace" in name.lower() else 0
                return Argument(absent if value is None else pointer_to(value))
            return Argument(int(np.nan_to_num(value, posinf=0, neginf=0)), value)

        def block(**given: Any) -> None:
            current().recorder.sources.compiled = self._files.contents
            bridge = Bridge([value for value in given.values() if isinstance(value, GlobalAddress)], after_call)
            for name, members in shapes.items():
                given[name] = lists.table(list(members.values()), [pointer_to(given[member]) for member in members])
            words = [packed(each.name, given.get(each.name)) for each in self._parameters]
            bridge.run(library, zeroed, words, held, str(self._program.path), self._program.line)

        return launch(block, values, title=self.__name__, **options)

    def _structs_in(self, parameter: Parameter) -> list[str]:
        words = re.findall(r"\w+", parameter.type)
        return [name for name in self._program.structs if name.rpartition("::")[2] in words]


def _field_names(programs: Iterable[Program]) -> list[str]:
    declared = [fields for program in programs for fields in program.structs.values()]
    return list(dict.fromkeys(name for fields in declared for name in fields))


def _parameter(name: str, optional: bool, is_tensor: bool) -> inspect.Parameter:
    absent = inspect.Parameter.empty
    default, annotation = None if optional else absent, "GlobalAddress" if is_tensor else absent
    # Only this kind may have a name that Python reserves, as C++'s `lambda` and `in` do.
    return inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY, default=default, annotation=annotation)
