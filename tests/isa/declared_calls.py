"""A sample of each form of every call that is written from its declaration, in both languages."""

from typing import NamedTuple

from vizkit import asc
from vizkit.isa import INSTRUCTIONS
from vizkit.isa.binding import BINARY_LANES, Binding, Choice, Flag, Lanes, Struct, Tensor, is_optional, python_name
from vizkit.isa.parts import Use

_CPP_TYPES = {"float32": "float", "float16": "half"}


class Sample(NamedTuple):
    """Source text that uses the tensors dst, a, b and at. Only dst is written, and at holds offsets."""

    name: str
    python: str
    cpp: str


def samples():
    for instruction in INSTRUCTIONS.values():
        binding = instruction.binding
        if isinstance(binding, Binding) and not (binding.python_by_hand or binding.library):
            yield from (_sample(instruction, instruction.name, full) for full in (False, True))
            yield from (_sample(instruction, name, True) for name in instruction.binding.other_names)


def run_samples(dst, a, b, at):
    for sample in samples():
        eval(sample.python, {"asc": asc, "dst": dst, "a": a, "b": b, "at": at})


def _sample(instruction, cpp_name, full):
    """The shortest form, or the one with a mask, every optional parameter and every flag."""
    taken = instruction.dtypes.on("A2")
    dtype = "float32" if "float32" in taken else taken[0]
    sources, python, cpp, template = iter(["a", "b", "a[256:]", "b[256:]"]), [], [], []
    for parameter in instruction.binding.parameters:
        if not full and (is_optional(parameter) or isinstance(parameter, Flag)):
            continue
        match parameter:
            case Tensor(name, own):
                viewed = dtype if own in ("T", "U") else own
                if instruction.operands[name] is Use.SOURCE:
                    tensor = "at" if own == "uint32" else next(sources)
                else:
                    tensor = "dst[256:]" if python else "dst"
                python.append(f"{name}={tensor}.reinterpret_cast(asc.{viewed})")
                cpp.append(f"{tensor.replace(':', '')}.ReinterpretCast<{_cpp_type(viewed)}>()")
            case Lanes(strides) if full:
                values = "2, 1, 0, 16, 8, 1" if parameter == BINARY_LANES else "2, 1, 16, 4"
                python.append(f"mask=[0x1B5, 0], repeat_times=2, repeat_params=asc.{strides}({values})")
                cpp.append(f"mask, 2, {strides}({values})")
                template.append("true")
            case Lanes():
                python.append("count=70")
                cpp.append("70")
            case Flag(name, is_template):
                python.append(f"{name}=True")
                (template if is_template else cpp).append("true")
            case Choice(name, enumeration):
                member = list(getattr(asc, enumeration))[-1].name
                python.append(f"{name}=asc.{enumeration}.{member}")
                cpp.append(f"{enumeration}::{member}")
            case Struct(name, type_name, fields):
                values = ", ".join(str(2 * field.default) for field in fields) if full else ""
                python.append(f"{name}=asc.{type_name}({values})")
                cpp.append(f"{type_name}({values})")
            case _:
                python.append(f"{parameter.name}=2")
                cpp.append("2")
    types = [_cpp_type(dtype)] * len(instruction.binding.type_variables)
    chosen = f"<{', '.join(types + template)}>" if template else ""
    call = python_name(instruction.name, instruction.binding)
    return Sample(instruction.name, f"asc.{call}({', '.join(python)})", f"{cpp_name}{chosen}({', '.join(cpp)});")


def _cpp_type(dtype):
    return _CPP_TYPES.get(dtype, f"{dtype}_t")
