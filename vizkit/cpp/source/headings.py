"""A function's heading, for what DWARF lacks: __global__, default arguments, and templates with no instance."""

from collections.abc import Sequence
from typing import NamedTuple

from vizkit.cpp.source.tokens import Declaration, Token, outside_angles, spelled, split_commas, without_attributes
from vizkit.errors import InputError, nearest

# What device/vizkit/keywords.h turns __global__, and __aicore__ and its like, into.
GLOBAL_MARK, DEVICE_MARK = "vizkit_global", "vizkit_device"


class WrittenParameter(NamedTuple):
    name: str
    type: str
    default: str | None


class Heading(NamedTuple):
    declaration: Declaration
    name: Token
    qualified_name: str
    template: tuple[WrittenParameter, ...]
    parameters: tuple[WrittenParameter, ...]

    @property
    def is_kernel(self) -> bool:
        return self.declaration.has(GLOBAL_MARK)

    @property
    def is_instance(self) -> bool:
        """Whether it specialises or instantiates a template."""
        return self.declaration.has("template") and not self.template

    def announces(self, definition: "Heading") -> bool:
        """Whether it declares that function ahead of its definition."""
        return (
            self.declaration.body is None
            and not self.is_instance
            and (self.qualified_name, self.is_kernel) == (definition.qualified_name, definition.is_kernel)
            and len(self.parameters) == len(definition.parameters)
        )

    @property
    def is_instantiation(self) -> bool:
        return self.is_instance and "<" not in [token.text for token in self.declaration.head[:2]]


def heading_of(declaration: Declaration) -> Heading | None:
    """None unless it declares a function."""
    head = declaration.head
    outside = list(outside_angles(head))
    words = [token.text for _, token in outside]
    if "(" not in words or "=" in words[: words.index("(")]:
        return None
    name_at = words.index("(") - 1
    if name_at < 0 or not words[name_at].isidentifier():
        return None
    first_at = name_at
    while first_at >= 2 and words[first_at - 1] == "::":
        first_at -= 2
    template: Sequence[Token] = ()
    if "template" in words[:name_at]:
        keyword = words.index("template")
        template = head[outside[keyword][0] + 2 : outside[keyword + 1][0] - 1]
    qualified_name = declaration.namespace + "".join(words[first_at : name_at + 1])
    parameters = _parameters(outside[name_at + 1][1].inside)
    return Heading(declaration, outside[name_at][1], qualified_name, _parameters(template), parameters)


def _parameters(tokens: Sequence[Token]) -> tuple[WrittenParameter, ...]:
    found = []
    for at, part in enumerate(split_commas(tokens)):
        words = [token.text for token in part]
        equals = words.index("=") if "=" in words else len(words)
        declared = [token for token in without_attributes(part[:equals]) if token.text != "["]
        default = spelled(part[equals + 1 :]) or None
        if len(part[:equals]) > 1 and declared and declared[-1].text.isidentifier():
            type_tokens = [token for token in part[:equals] if token.start < declared[-1].start]
            found.append(WrittenParameter(declared[-1].text, spelled(type_tokens), default))
        elif words != ["void"]:
            found.append(WrittenParameter(f"unnamed_{at}", spelled(part[:equals]), default))
    return tuple(found)


def find_entry(headings: Sequence[Heading], name: str | None, file: str, is_template: bool | None = None) -> Heading:
    """A lone __global__ function needs no naming. It also comes before any other function of the same name.

    `is_template` chooses between a template and a plain function that share the name.
    """
    defined = [each for each in headings if each.declaration.body and not each.is_instance]
    kernels = [each for each in defined if each.is_kernel]
    names = list(dict.fromkeys(each.qualified_name for each in kernels))
    if name is None and len(names) != 1:
        choices = f"It has {', '.join(names)}." if names else "It has no __global__ function."
        raise InputError(f"Say which function of {file} is the kernel, with entry=. {choices}")
    wanted = name or names[0]
    found = _named(kernels, wanted) or _named(defined, wanted)
    found = [each for each in found if bool(each.template) == is_template] or found
    if not found:
        known = names or [each.qualified_name for each in defined]
        raise InputError(f"{file} has no function named {wanted!r}. {nearest(wanted, known)}")
    if len(found) > 1:
        choices = " or ".join(map(with_types, found))
        raise InputError(f"{file} has more than one {wanted}. Say which is the kernel, with entry=: {choices}.")
    return _with_declared_defaults(found[0], headings)


def with_types(heading: Heading) -> str:
    return f"{heading.qualified_name}({', '.join(each.type for each in heading.parameters)})"


def _named(headings: Sequence[Heading], wanted: str) -> list[Heading]:
    """`wanted` may leave out outer namespaces, and may end with the parameters' types."""

    def full_name(heading: Heading) -> str:
        return "::" + (with_types(heading) if "(" in wanted else heading.qualified_name).replace(" ", "")

    ending = "::" + wanted.replace(" ", "").replace("__gm__", "").replace("GM_ADDR", "uint8_t*").removeprefix("::")
    exact = [each for each in headings if full_name(each) == ending]
    return exact or [each for each in headings if full_name(each).endswith(ending)]


def _with_declared_defaults(entry: Heading, headings: Sequence[Heading]) -> Heading:
    """Default arguments may stand in a declaration that comes before the definition."""
    for other in headings:
        if other.announces(entry):
            pairs = zip(entry.parameters, other.parameters, strict=True)
            parameters = tuple(own._replace(default=own.default or theirs.default) for own, theirs in pairs)
            entry = entry._replace(parameters=parameters)
    return entry
