"""Writes vizkit/declared.h: the overloads and structs of the declared instructions, and the refused calls."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

from vizkit.isa import Instruction
from vizkit.isa.binding import (
    Binding,
    Choice,
    Field,
    Flag,
    Lanes,
    Number,
    Parameter,
    Scalar,
    Struct,
    Tensor,
    is_optional,
    python_name,
)
from vizkit.isa.refused import refused

NAME = "vizkit/declared.h"
_FLOAT_TYPES = {"float16": "half", "float32": "float"}


def header(instructions: Iterable[Instruction]) -> str:
    structs: dict[str, str] = {}
    overloads: list[str] = []
    for instruction in instructions:
        binding = instruction.binding
        if isinstance(binding, Binding):
            structs |= {each.type_name: _struct(each) for each in binding.parameters if isinstance(each, Struct)}
            for name in (instruction.name, *binding.other_names):
                overloads += _overloads(name, python_name(instruction.name, binding), binding)
    refusals = [f"VIZKIT_UNMODELLED({name})" for topic in refused() for name in topic.calls]
    return "\n".join(["namespace AscendC {", *structs.values(), *overloads, *refusals, "}", ""])


def _type(dtype: str) -> str:
    if dtype in ("T", "U", "bool"):
        return dtype
    return _FLOAT_TYPES.get(dtype, f"{dtype}_t")


def _member(field: Field) -> str:
    return re.sub(r"_(\w)", lambda letter: letter[1].upper(), field.name)


def _struct(struct: Struct) -> str:
    names = [_member(field) for field in struct.fields]
    arguments = [f"{_type(field.constructor_dtype or 'int64')} {_member(field)}" for field in struct.fields]
    lines = [
        f"struct {struct.type_name} {{",
        *(f"vizkit::Field<{_type(field.dtype)}> {_member(field)}{{{field.default}}};" for field in struct.fields),
        *(f"{_type(field.dtype)} {_member(field)} = {field.default};" for field in struct.reserved),
        f"constexpr {struct.type_name}({', '.join(arguments)}) : {', '.join(f'{name}({name})' for name in names)} {{}}",
        f"VIZKIT_STRUCT({struct.type_name}, {', '.join(names)})",
        "};",
    ]
    return "\n".join(lines)


def _overloads(name: str, python: str, binding: Binding) -> Iterator[str]:
    """One for each choice of optional parameters, and of the count form or the repeat form."""
    has_lanes = any(isinstance(each, Lanes) for each in binding.parameters)
    flags = [each for each in binding.parameters if isinstance(each, Flag)]
    template = [f"typename {variable}" for variable in binding.type_variables]
    template += ["bool is_set_mask = true"] if has_lanes else []
    template += [f"bool {flag.name} = false" for flag in flags if flag.template]
    for left_out in _subsets([each for each in binding.parameters if is_optional(each)]):
        for repeats in (False, True) if has_lanes else (False,):
            absent = [*left_out, *(flag for flag in flags if has_lanes and not repeats and not flag.template)]
            taken = [_parameter(each, repeats) for each in binding.parameters if each not in absent]
            passed = [_absent(each) if each in absent else _argument(each, repeats) for each in binding.python_order]
            yield (
                f"template <{', '.join(template)}>\n"
                f"void {name}({', '.join(filter(None, taken))}, VIZKIT_SITE) "
                f'{{ vizkit::call(site, "{python}", {", ".join(passed)}); }}'
            )


def _subsets(parameters: Sequence[Parameter]) -> Iterator[tuple[Parameter, ...]]:
    for size in range(len(parameters) + 1):
        yield from itertools.combinations(parameters, size)


def _parameter(parameter: Parameter, repeats: bool) -> str:
    """Counts and repeats are taken at full width, so that the simulator can report what does not fit."""
    match parameter:
        case Tensor(name, dtype):
            return f"const LocalTensor<{_type(dtype)}>& {name}"
        case Scalar(name, dtype):
            return f"vizkit::Same<{_type(dtype)}> {name}"
        case Number(name):
            return f"int64_t {name}"
        case Flag(name, template):
            return "" if template else f"bool {name} = false"
        case Choice(name, enumeration):
            return f"{enumeration} {name}"
        case Struct(name, type_name):
            return f"const {type_name}& {name}"
        case Lanes(strides):
            return f"vizkit::Mask mask, int64_t repeats, const {strides}& strides" if repeats else "int64_t count"


def _argument(parameter: Parameter, repeats: bool) -> str:
    match parameter:
        case Choice(name, enumeration):
            return f"VIZKIT_MEMBER({enumeration}, {name})"
        case Lanes():
            extent = "mask.words(sizeof(T)), repeats, strides" if repeats else "count, nullptr, nullptr"
            return f"{extent}, is_set_mask"
        case _:
            return parameter.name


def _absent(parameter: Parameter) -> str:
    return "false" if isinstance(parameter, Flag) else "nullptr"
