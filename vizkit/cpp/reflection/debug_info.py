"""The reader's interface: a library's functions and structs, by name."""

from collections.abc import Callable, Iterator
from pathlib import Path

from vizkit.cpp.reflection.elf import open_elf, source_files
from vizkit.cpp.reflection.layouts import STRUCT_TAGS, Die, Layouts, attribute, own_name, referred
from vizkit.cpp.reflection.types import Function, Parameter, Struct, Type

_LIBRARY_NAMESPACES = ("std", "__gnu_cxx")
_LISTED_TAGS = (*STRUCT_TAGS, "DW_TAG_typedef", "DW_TAG_subprogram")


class DebugInfo:
    """A library built with -g. Unless told otherwise, compilers describe only the types that its code uses."""

    def __init__(self, library: Path) -> None:
        self._dwarf = open_elf(library).get_dwarf_info(relocate_dwarf_sections=False)
        self._declared = [die for unit in self._dwarf.iter_CUs() for die in _at_namespace_level(unit.get_top_DIE())]
        self._layouts = Layouts([die for die in self._declared if die.tag == "DW_TAG_typedef"])

    def functions(self, name: str) -> list[Function]:
        """Every overload and instance of `name`, in any namespace, that has code. Methods are not looked for."""
        found = []
        for die in self._declared:
            if die.tag == "DW_TAG_subprogram" and "DW_AT_low_pc" in die.attributes:
                declaration = referred(die, "DW_AT_specification") or die
                if own_name(declaration).partition("<")[0] == name:
                    found.append(self._function(die, declaration))
        return found

    def structs(self, in_file: Callable[[str], bool] = lambda file: True) -> dict[str, Struct]:
        """Those that the chosen files define at namespace level, by their qualified names and aliases."""
        chosen = {
            unit.cu_offset: {
                number for number, file in source_files(self._dwarf.line_program_for_CU(unit)).items() if in_file(file)
            }
            for unit in self._dwarf.iter_CUs()
        }
        found = {}
        for die in self._declared:
            is_named_type = die.tag != "DW_TAG_subprogram" and own_name(die)
            if is_named_type and attribute(die, "DW_AT_decl_file") in chosen[die.cu.cu_offset]:
                declared = self._layouts.type_of(die)
                if declared.struct and not declared.is_pointer:
                    found[self._layouts.qualified_name(die)] = declared.struct
        return found

    def _function(self, definition: Die, declaration: Die) -> Function:
        parameters = tuple(
            Parameter(own_name(child), self._layouts.type_of(referred(child)))
            for child in definition.iter_children()
            if child.tag == "DW_TAG_formal_parameter"
        )
        template: dict[str, Type | int | None] = {}
        for child in (*declaration.iter_children(), *definition.iter_children()):
            if child.tag == "DW_TAG_template_type_param":
                template[own_name(child)] = self._layouts.type_of(referred(child))
            elif child.tag == "DW_TAG_template_value_param":
                value = attribute(child, "DW_AT_const_value")
                template[own_name(child)] = value if isinstance(value, int) else None
        return Function(self._layouts.qualified_name(declaration), parameters, template)


def _at_namespace_level(scope: Die) -> Iterator[Die]:
    for die in scope.iter_children():
        if die.tag in _LISTED_TAGS:
            yield die
        elif die.tag == "DW_TAG_namespace" and own_name(die) not in _LIBRARY_NAMESPACES:
            yield from _at_namespace_level(die)
