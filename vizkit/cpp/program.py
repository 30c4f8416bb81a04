"""A kernel's source file: its entry, its tiling structs, and the build that each launch needs."""

import re
from collections.abc import Mapping
from typing import Any

from vizkit.cpp import scanning, structs
from vizkit.cpp.building import compiler, project
from vizkit.cpp.building.builds import Builds, build_both
from vizkit.cpp.building.kernel_files import KernelFiles
from vizkit.cpp.source import kernel_types
from vizkit.errors import InputError
from vizkit.inputs.dtype_text import parse_dtype
from vizkit.machine import dtypes

_C_TYPES = {"float32": "float", "float16": "half", "bfloat16": "bfloat16_t", "bool": "bool"}
_DT_NAMES = {"float32": "DT_FLOAT", "bfloat16": "DT_BF16"}
_A2_MACROS = {"__CCE_AICORE__": "220", "__NPU_ARCH__": "2201", "__DAV_C220_VEC__": "1", "__DAV_VEC__": "1"}
CHIP_MACROS = {
    "A2": _A2_MACROS,
    "A3": _A2_MACROS,
    "310P": {"__CCE_AICORE__": "200", "__NPU_ARCH__": "2002", "__DAV_M200__": "1"},
    "950": {
        "__CCE_AICORE__": "310",
        "__NPU_ARCH__": "3510",
        "__DAV_C310__": "1",
        "__DAV_C310_VEC__": "1",
        "__DAV_VEC__": "1",
    },
}
# What stands before a kernel's name where it is declared, and where the driver calls it.
_BEFORE_KERNEL = r"\bvizkit_global\b[^;{]*?\bvoid\s+|\bvizkit_global\)\)\s*|run_block\(&(?:\w+::)*"
_DRIVER = """
#include "vizkit/runner.h"
extern "C" int vizkit_run(const vizkit::Argument* arguments, vizkit::Callback callback, int block, int blocks,
                          int seconds, vizkit::Outcome* outcome) {{
    return vizkit::run_block(&{entry}, arguments, {{{{block, blocks}}, callback}}, seconds, outcome);
}}
"""


class Program:
    """The vendor builds a binary for each chip, set of dtypes, tiling key and template arguments. So does this."""

    def __init__(self, files: KernelFiles, entry: str | None, defines: Mapping[str, Any], family: str) -> None:
        self._files, self.path = files, files.path
        source = files.text(self.path)
        self._defines = CHIP_MACROS[family] | _defines(defines)
        quoted = str(self.path).replace("\\", "\\\\").replace('"', '\\"')
        self._source = f'#line 1 "{quoted}"\n{scanning.without_host_code(source)}\n'
        self._prelude = '#include "kernel_operator.h"\n'
        unit = self._preprocessed("", {})
        code = scanning.code_only(unit.users_code)
        files.watch(unit.users_files)
        written = "".join([source, *map(files.text, unit.users_files)])  # with what #if tests and hides
        headers = files.tiling_headers
        self._registered = project.registered_structs(self.path, headers)
        if generated := structs.host_structs(headers, code, self._registered.values()):
            self._prelude += f'#line 1 "tiling structs"\n{generated}'
            code = scanning.code_only(self._preprocessed("", {}).users_code)

        name, bracket, instance = (entry or "").partition("<")
        self._instance = bracket + instance
        self.entry = scanning.find_entry(code, name.strip() or None, scanning.global_functions(source), self.path.name)
        self.entry = _instantiated(self.entry, instance.rpartition(">")[0])
        self.name = self.entry.name.rpartition("::")[2]
        self.template = () if self._instance else self.entry.template
        heading = re.search(rf"\b{self.name}\s*\(", scanning.code_only(source))
        self.line = source.count("\n", 0, heading.start() if heading else 0) + 1

        declared, types = scanning.structs(code), [parameter.type for parameter in self.entry.parameters]
        likeliest = structs.tiling_structs(code, declared, types, self._registered.values())
        self.structs = {name: declared[name] for name in likeliest}
        self._marks_default = "default_tiling" in code
        self._needs_key = "TILING_KEY_VAR" in code
        self._needs_dtypes = bool(re.search(r"\b(?:ORIG_)?DTYPE_", written))
        self._mentions_key = "TILING_KEY_" in written
        self._builds: dict[str, Builds] = {}
        self.needs_arguments = bool(self._needs_key or self._needs_dtypes or self.template)

    def struct_for(self, key: int | None) -> str:
        """The one that GET_TILING_DATA reads."""
        registered = None if self._marks_default else self._registered.get(key, self._registered.get(None))
        own = (name for name in self.structs if name.rpartition("::")[2] == registered)
        return next(own, next(iter(self.structs), compiler.NO_STRUCT))

    def builds(self, tensors: Mapping[str, dtypes.DType], key: int | None, template: Mapping[str, Any]) -> Builds:
        defines = {"VIZKIT_TILING_STRUCT": self.struct_for(key)}
        for name, dtype in self._by_both_names(tensors) if self._needs_dtypes else ():
            for macro in sorted({name.upper(), re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).upper()}):
                defines[f"DTYPE_{macro}"] = _spelled(dtype)
                defines[f"ORIG_DTYPE_{macro}"] = _DT_NAMES.get(dtype.name, f"DT_{dtype.name.upper()}")
        if self._needs_key and key is None:
            raise InputError(f"{self.name} tests its tiling key. Add tiling_key to the arguments (--tiling-key N).")
        if self._mentions_key and key is not None:
            defines["TILING_KEY_VAR"] = f"{key}ULL"
        entry = self.entry.name + (self._instance or self._template_arguments(template))
        variant = f"{entry}{defines}"

        def preprocess(more: dict[str, str]) -> compiler.Unit:
            driver = f'#line 1 "<driver>"\n{_DRIVER.format(entry=entry)}{structs.describer(self.structs)}'
            unit = self._preprocessed(driver, defines | more)
            self._files.watch(unit.users_files)
            names = (each.name for each in self.entry.template)
            instance = dict(zip(names, scanning.split_commas(entry.partition("<")[2][:-1]), strict=False))
            kernel_types.refuse_other_cores(unit.users_code, self.name, key, instance)
            return _with_unique_names(unit)

        if variant not in self._builds or not self._builds[variant].are_whole():
            self._builds[variant] = build_both(preprocess)
        return self._builds[variant]

    def _preprocessed(self, driver: str, defines: dict[str, str]) -> compiler.Unit:
        text = self._prelude + self._source + driver
        return compiler.preprocess(text, self._files.folders, defines | self._defines, self._files.includes)

    def _by_both_names(self, tensors: Mapping[str, dtypes.DType]) -> list[tuple[str, dtypes.DType]]:
        """As the entry names them, and then as the operator's definition does, which overrides."""
        defined = zip(project.tensor_names(self.path), self.entry.parameters, strict=False)
        return [*tensors.items(), *((name, tensors[each.name]) for name, each in defined if each.name in tensors)]

    def _template_arguments(self, given: Mapping[str, Any]) -> str:
        if missing := [each.name for each in self.template if each.name not in given and each.default is None]:
            example = f"{self.name}<{', '.join(each.name for each in self.template)}>"
            raise InputError(
                f"{self.name} is a template. Add {', '.join(missing)} to the arguments, or name the entry as {example}."
            )
        spelled = []
        for each in self.template:
            is_type = each.name in given and each.type in ("typename", "class")
            spelled.append(_spelled(parse_dtype(given[each.name]) if is_type else given.get(each.name, each.default)))
        return f"<{', '.join(spelled)}>" if spelled else ""


def _with_unique_names(unit: compiler.Unit) -> compiler.Unit:
    """The device has no libc, so a kernel may be called exp or select. Here such a kernel needs another name."""
    text, declared = unit.text, unit.library_code
    kernels = scanning.global_functions(unit.users_code.replace("__attribute__((vizkit_global))", "__global__"))
    for name in kernels:
        if re.search(rf"\b(?:extern|inline|void)\b[^;{{]*?[\s*]{name}\s*[(;]", declared):
            text = re.sub(rf"({_BEFORE_KERNEL}){name}\b", rf"\1{name}_kernel_", text)
    return compiler.Unit(text)


def _instantiated(entry: scanning.Entry, arguments: str) -> scanning.Entry:
    """With the template's arguments in its parameters' types, as one may be the tiling struct."""
    given = dict(zip((each.name for each in entry.template), scanning.split_commas(arguments), strict=False))
    typed = (
        each._replace(type=re.sub(r"\w+", lambda word: given.get(word[0], word[0]), each.type))
        for each in entry.parameters
    )
    return entry._replace(parameters=tuple(typed))


def _defines(defines: Any) -> dict[str, str]:
    if not isinstance(defines, Mapping) or not all(str(name).isidentifier() for name in defines):
        raise InputError(f'Give defines as a dict by macro name, as in {{"DTYPE_X": "half"}}, not {defines!r}.')
    return {name: _spelled(value) for name, value in defines.items()}


def _spelled(value: Any) -> str:
    """A macro's or a template's argument in C++."""
    if isinstance(value, dtypes.DType):
        return _C_TYPES.get(value.name, f"{value.name}_t" if value not in dtypes.MOVED_ONLY else "uint8_t")
    return str(value).lower() if isinstance(value, bool) else "1" if value is None else str(value)
