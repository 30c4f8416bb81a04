"""From DWARF's entries for a type to the place of every number in it."""

import dataclasses
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from elftools.dwarf.enums import ENUM_DW_ATE

from vizkit.cpp.reflection.types import Field, Struct, Type

Die = Any  # pyelftools' debugging information entry
STRUCT_TAGS = ("DW_TAG_structure_type", "DW_TAG_class_type", "DW_TAG_union_type")
_TRANSPARENT_TAGS = ("DW_TAG_typedef", "DW_TAG_const_type", "DW_TAG_volatile_type", "DW_TAG_restrict_type")
_REFERENCE_TAGS = ("DW_TAG_reference_type", "DW_TAG_rvalue_reference_type")
_NUMBER_KINDS = {
    ENUM_DW_ATE["DW_ATE_signed"]: "int",
    ENUM_DW_ATE["DW_ATE_signed_char"]: "int",
    ENUM_DW_ATE["DW_ATE_unsigned"]: "uint",
    ENUM_DW_ATE["DW_ATE_unsigned_char"]: "uint",
    ENUM_DW_ATE["DW_ATE_UTF"]: "uint",
    ENUM_DW_ATE["DW_ATE_float"]: "float",
}
# The stand-in headers make these numbers as structs.
_NUMBER_STRUCTS = {"Float16<10>": "float16", "Float16<7>": "bfloat16"}


def attribute(die: Die, name: str, default: Any = None) -> Any:
    return die.attributes[name].value if name in die.attributes else default


def own_name(die: Die) -> str:
    if die.tag in STRUCT_TAGS and "DW_AT_name" not in die.attributes:
        # For `typedef struct {...} Name`, g++ may drop the typedef and keep only a mangled name.
        return _last_identifier(attribute(die, "DW_AT_linkage_name", b""))
    return str(attribute(die, "DW_AT_name", b"").decode(errors="replace"))


def _last_identifier(mangled: bytes) -> str:
    """Each follows its length: N2op4PartE is op::Part."""
    identifier = b""
    while length := re.search(rb"\d+", mangled):
        end = length.end() + int(length[0])
        identifier, mangled = mangled[length.end() : end], mangled[end:]
    return identifier.decode(errors="replace")


def referred(die: Die, name: str = "DW_AT_type") -> Die | None:
    return die.get_DIE_from_attribute(name) if name in die.attributes else None


def _underlying(die: Die | None) -> Die | None:
    """None stands for void."""
    while die is not None and die.tag in _TRANSPARENT_TAGS:
        die = referred(die)
    return die


def _dtype(die: Die) -> str | None:
    """NumPy's name for a type that is one number."""
    if die.tag == "DW_TAG_enumeration_type":
        return _dtype(_underlying(referred(die)))
    if die.tag != "DW_TAG_base_type":
        return _NUMBER_STRUCTS.get(own_name(die))
    encoding, size = attribute(die, "DW_AT_encoding"), attribute(die, "DW_AT_byte_size")
    if encoding == ENUM_DW_ATE["DW_ATE_boolean"]:
        return "bool"
    return f"{_NUMBER_KINDS[encoding]}{8 * size}" if encoding in _NUMBER_KINDS and size <= 8 else None


def _data_members(struct: Die) -> Iterator[Die]:
    for die in struct.iter_children():
        is_static = "DW_AT_declaration" in die.attributes
        if die.tag in ("DW_TAG_member", "DW_TAG_inheritance") and not is_static:
            yield die


def _items_and_shape(die: Die) -> tuple[Die, tuple[int, ...]]:
    """What an array holds, through any arrays of arrays. Any other type is an array of no dimensions."""
    die = _underlying(die)
    if die.tag in STRUCT_TAGS and own_name(die).startswith("array<") and len(held := list(_data_members(die))) == 1:
        return _items_and_shape(referred(held[0]))  # std::array
    if die.tag != "DW_TAG_array_type":
        return die, ()
    lengths = [
        attribute(each, "DW_AT_count", attribute(each, "DW_AT_upper_bound", -1) + 1) for each in die.iter_children()
    ]
    items, inner = _items_and_shape(referred(die))
    return items, (*lengths, *inner)


def _bit_field(member: Die, dtype: str) -> Field:
    count = attribute(member, "DW_AT_bit_size")
    start = attribute(member, "DW_AT_data_bit_offset")
    if start is None:  # the older form counts down from the top of a storage unit
        unit_end = attribute(member, "DW_AT_data_member_location", 0) + attribute(member, "DW_AT_byte_size")
        start = (8 * unit_end - attribute(member, "DW_AT_bit_offset") - count) % 2**64  # a packed one's is negative
    return Field(own_name(member), dtype, start // 8, (), start % 8, count)


def _moved(struct: Struct, prefix: str, offset: int) -> list[Field]:
    return [dataclasses.replace(each, name=prefix + each.name, offset=offset + each.offset) for each in struct.fields]


class Layouts:
    """Lays out each struct once."""

    def __init__(self, typedefs: Sequence[Die]) -> None:
        self._structs: dict[int, Struct] = {}
        # A struct with no name of its own takes that of its first typedef.
        self._first_typedefs = {attribute(die, "DW_AT_type", 0) + die.cu.cu_offset: die for die in reversed(typedefs)}

    def qualified_name(self, die: Die) -> str:
        names = []
        while die.tag != "DW_TAG_compile_unit":
            die = referred(die, "DW_AT_specification") or die
            names.append(own_name(die))
            die = die.get_parent()
        return "::".join(filter(None, reversed(names)))

    def type_of(self, die: Die | None) -> Type:
        plain = _underlying(die)
        if plain is None:
            return Type("void")
        if plain.tag in _REFERENCE_TAGS:
            return self.type_of(referred(plain))
        if plain.tag == "DW_TAG_pointer_type":
            return dataclasses.replace(self.type_of(referred(plain)), is_pointer=True)
        if plain.tag not in STRUCT_TAGS or _dtype(plain) or "DW_AT_declaration" in plain.attributes:
            return Type(_dtype(plain) or own_name(plain))
        struct = self._struct(plain)
        return Type(struct.name, struct=struct)

    def _struct(self, die: Die) -> Struct:
        if die.offset not in self._structs:
            named = die if own_name(die) else self._first_typedefs.get(die.offset)
            self._structs[die.offset] = self._laid_out(die, self.qualified_name(named) if named else "")
        return self._structs[die.offset]

    def _laid_out(self, die: Die, name: str) -> Struct:
        fields: list[Field] = []
        inherited_from: dict[Field, str] = {}
        parts: set[str] = set()
        only_numbers = True
        for member in _data_members(die):
            items, shape = _items_and_shape(referred(member))
            offset, dtype = attribute(member, "DW_AT_data_member_location", 0), _dtype(items)
            if dtype and "DW_AT_bit_size" in member.attributes:
                fields.append(_bit_field(member, dtype))
            elif dtype:
                fields.append(Field(own_name(member), dtype, offset, shape))
            elif items.tag in STRUCT_TAGS and isinstance(offset, int):  # a virtual base's offset is an expression
                inner = self._struct(items)
                parts |= {inner.name, *inner.parts}
                only_numbers &= inner.only_numbers and "DW_AT_declaration" not in items.attributes
                for count, index in enumerate(itertools.product(*map(range, shape))):
                    path = own_name(member) + "".join(f"[{at}]" for at in index)
                    moved = _moved(inner, f"{path}." if path else "", offset + count * inner.size)
                    fields += moved
                    if member.tag == "DW_TAG_inheritance":
                        inherited_from |= dict.fromkeys(moved, own_name(items))
            else:
                only_numbers = False
        named = _with_hidden_ones_qualified([field for field in fields if field.name], inherited_from)
        return Struct(name, attribute(die, "DW_AT_byte_size", 0), named, frozenset(parts - {""}), only_numbers)


def _with_hidden_ones_qualified(fields: list[Field], inherited_from: dict[Field, str]) -> tuple[Field, ...]:
    """A base's field whose name another also has is called Base.field."""
    counts = Counter(field.name for field in fields)
    return tuple(
        dataclasses.replace(field, name=f"{inherited_from[field]}.{field.name}")
        if counts[field.name] > 1 and field in inherited_from
        else field
        for field in fields
    )
