"""Which cores a kernel asks for, read from the marks that keywords.h and tiling.h leave in its preprocessed text."""

import re
from collections.abc import Mapping

from vizkit.errors import InputError

# These start `block_dim` cores that all do vector work, which is what the simulator runs.
_VECTOR_ONLY = re.compile(
    r"\w+_(?:AIV_ONLY|MIX_AIV_1_0|MIX_VECTOR_CORE)|(?:KERNEL_TYPE|ASCENDC_TPL)_AICORE|__mix__\(0,1\)"
)
_ATTRIBUTE = re.compile(r'vizkit_cores\("(.*?)"\)')
_DEFAULT = re.compile(r"\bdefault_kernel_type<\s*(\w+)")
_BY_KEY = re.compile(r"\bkernel_type_of_key<\(([^;]*?)\),\s*(\w+)")
_SELECTIONS = re.compile(r'\btemplate_selections\s*\(\s*"(.*)"')
_SELECTED_TYPE = re.compile(r"KERNEL_TYPE_SEL\s*\(\s*(\w+)")
_SELECTED_VALUES = re.compile(r"(?:BOOL_SEL\s*\(\s*(\w+)|UINT_SEL\s*\(\s*(\w+)\s*,\s*\w+_UI_LIST)\s*,([\d\s,]+)\)")


def refuse_other_cores(text: str, entry: str, key: int | None, template: Mapping[str, str]) -> None:
    """`text` is the user's preprocessed code, with no other kernel. `template` has the entry's arguments in C++."""
    attributes = [cores.replace(" ", "") for cores in _ATTRIBUTE.findall(text)]
    by_key = [kind for spelled, kind in _BY_KEY.findall(text) if _may_equal(spelled, key, text)]
    selected = _selected(text, template) if template else []
    kinds = selected or by_key or [*_DEFAULT.findall(text), *attributes]
    # Of a template's instances that may be this one, a single vector kernel is enough to go on.
    if selected and any(map(_VECTOR_ONLY.fullmatch, selected)):
        return
    for kind in kinds:
        refuse_unless_vector(kind, entry)


def refuse_unless_vector(kind: str, entry: str) -> None:
    if not _VECTOR_ONLY.fullmatch(kind):
        raise InputError(
            f"{entry} has the kernel type {kind}, which vizkit does not run: it simulates only vector cores, one "
            "for each block. To see the vector part alone, make it a KERNEL_TYPE_AIV_ONLY or __vector__ kernel."
        )


def _may_equal(spelled: str, key: int | None, text: str) -> bool:
    """The key is a number or a constant's name. Anything else is taken to match."""
    spelled = spelled.strip("() ")
    if spelled.isidentifier() and (constant := re.search(rf"\b{spelled}\s*=\s*(\w+)\s*;", text)):
        spelled = constant[1]
    number = re.fullmatch(r"(0[xX][\da-fA-F]+|[1-9]\d*|0)[uUlL]*", spelled)
    return number is None or int(number[1], 0) == (key or 0)


def _selected(text: str, template: Mapping[str, str]) -> list[str]:
    """The kernel types of the instances in ASCENDC_TPL_SEL that these template arguments may belong to."""
    given = {name: {"true": "1", "false": "0"}.get(value, value) for name, value in template.items()}
    kinds = []
    for instance in "".join(_SELECTIONS.findall(text)).split("ASCENDC_TPL_ARGS_SEL"):
        allowed = {
            flag or number: re.findall(r"\d+", values) for flag, number, values in _SELECTED_VALUES.findall(instance)
        }
        if all(given[name] in values for name, values in allowed.items() if given.get(name, "").isdigit()):
            kinds += _SELECTED_TYPE.findall(instance)
    return kinds
