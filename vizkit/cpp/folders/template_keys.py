"""From a tiling key back to the kernel's template arguments. host/runtime/core/template_keys.cpp does the encoding."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import dataclass

from vizkit.cpp.folders.ge_types import DTYPE_NAMES, DTYPES, FORMATS
from vizkit.cpp.folders.results import Place, Record, place_in
from vizkit.errors import InputError

_UI_LIST = 1
_FOLLOWS_A_TENSOR = 100_000_000  # ASCENDC_TPL_INPUT(0), and all above it
_KERNEL_TYPES = {
    0: "AIV_ONLY",
    1: "AIC_ONLY",
    4: "MIX_AIV_1_0",
    5: "MIX_AIC_1_0",
    6: "MIX_AIC_1_1",
    7: "MIX_AIC_1_2",
    8: "AICORE",
    9: "VECTORCORE",
    10: "MIX_AICORE",
    11: "MIX_VECTOR_CORE",
}
_CPP_TYPES = {
    "float32": "float",
    "float16": "half",
    "float64": "double",
    "bool": "bool",
    "int4": "AscendC::int4b_t",
    "complex32": "complex32",
    "complex64": "complex64",
    "float8_e4m3fn": "float8_e4m3_t",
    "float4_e2m1": "float4_e2m1x2_t",
    "float4_e1m2": "float4_e1m2x2_t",
}
_OTHER_DTYPE_NAMES = {"FLOAT": "float32", "BF16": "bfloat16", "DOUBLE": "float64"}
_SELECTION = re.compile(r"\{(.*?)\}")
_CHOICE = re.compile(r'"([^"]*)"\s*\[(.*?)\]')


@dataclass(frozen=True)
class KeyParameter:
    name: str
    kind: str  # bool, uint, dtype, datatype, format or kernel_type
    bits: int
    values: tuple[int, ...]

    def allows(self, value: int) -> bool:
        return value in self.values or (self.kind != "uint" and max(self.values, default=0) >= _FOLLOWS_A_TENSOR)


@dataclass(frozen=True)
class Selection:
    """One ASCENDC_TPL_ARGS_SEL: instances that the vendor's build makes."""

    values: Mapping[str, tuple[int, ...]]  # a parameter whose values are not plain numbers is left out
    kernel_type: str | None = None
    struct_name: str | None = None


@dataclass(frozen=True)
class KeyDeclaration:
    name: str
    parameters: tuple[KeyParameter, ...]
    selections: tuple[Selection, ...] = ()
    place: Place | None = None

    def decode(self, key: int) -> dict[str, int]:
        decoded, rest = {}, key
        for parameter in self.parameters:
            rest, value = divmod(rest, 2**parameter.bits)
            if parameter.kind == "uint":
                if value >= len(parameter.values):
                    listed = len(parameter.values)
                    raise self._no_key(key, f"{parameter.name} would be value {value + 1} of the {listed} declared")
                value = parameter.values[value]
            if not parameter.allows(value):
                raise self._no_key(key, f"{parameter.name} would be {value}, which is not declared")
            decoded[parameter.name] = value
        if rest:
            raise self._no_key(key, f"a key has {sum(parameter.bits for parameter in self.parameters)} bits")
        return decoded

    def arguments(self, key: int) -> tuple[str, ...]:
        """The template arguments, as C++."""
        decoded = self.decode(key)
        return tuple(_spelled(parameter.kind, decoded[parameter.name]) for parameter in self.parameters)

    def selection(self, key: int) -> Selection | None:
        decoded = self.decode(key)
        for selection in self.selections:
            if all(decoded[name] in values for name, values in selection.values.items()):
                return selection
        return None

    def is_selected(self, key: int) -> bool:
        return not self.selections or self.selection(key) is not None

    def kernel_type(self, key: int) -> str | None:
        for parameter in self.parameters:
            if parameter.kind == "kernel_type":
                return _KERNEL_TYPES.get(self.decode(key)[parameter.name])
        selection = self.selection(key)
        return selection.kernel_type if selection else None

    def _no_key(self, key: int, reason: str) -> InputError:
        return InputError(f"{key} is not one of the keys that {self.place or self.name} declares: {reason}.")


def read_key_declaration(record: Record) -> KeyDeclaration:
    parameters = tuple(
        KeyParameter(each["name"], each["type"], each["bits"], tuple(each["values"])) for each in record["parameters"]
    )
    selections = tuple(_selection(text, parameters) for text in _SELECTION.findall(record["selections"]))
    return KeyDeclaration(record["name"], parameters, selections, place_in(record))


def _spelled(kind: str, value: int) -> str:
    if kind == "bool":
        return "true" if value else "false"
    if kind == "datatype":
        name = DTYPE_NAMES.get(value, "undefined")
        return _CPP_TYPES.get(name, f"{name}_t")
    return str(value)


def _selection(text: str, parameters: tuple[KeyParameter, ...]) -> Selection:
    choices = dict(_CHOICE.findall(text))
    values, kernel_type = {}, None
    for parameter in parameters:
        with contextlib.suppress(KeyError, ValueError, IndexError):
            listed = [_number(word) for word in choices[parameter.name].split(",") if word.strip()]
            values[parameter.name] = tuple(_uint_values(listed) if parameter.kind == "uint" else listed)
    with contextlib.suppress(KeyError, ValueError):
        kernel_type = _KERNEL_TYPES[_number(choices["kernel type"])]
    return Selection(values, kernel_type, choices.get("tiling struct", "").strip() or None)


def _number(word: str) -> int:
    word = word.strip("() ").rpartition("::")[2]
    name = word.removeprefix("C_")
    if name.startswith("DT_"):
        return DTYPES[_OTHER_DTYPE_NAMES.get(name[3:], name[3:].lower())]
    if name.startswith("FORMAT_"):
        return FORMATS[name.removeprefix("FORMAT_")]
    return word == "true" if word in ("true", "false") else int(word.rstrip("uUlL"), 0)


def _uint_values(listed: list[int]) -> list[int]:
    form, *rest = listed
    if form == _UI_LIST:
        return rest
    count, *rest = rest
    pairs, singles = rest[: 2 * count], rest[2 * count :]
    ranges = [range(first, last + 1) for first, last in zip(pairs[::2], pairs[1::2], strict=True)]
    return [value for each in ranges for value in each] + singles
