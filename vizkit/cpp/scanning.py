"""Reading just enough C++ to find an entry's parameters, a struct's fields and a file's host code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vizkit.errors import InputError, nearest

_QUOTED = re.compile(r"""//(?:\\\n|[^\n])*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|(?<!\w)'(?:\\.|[^'\\\n])*'""", re.DOTALL)
_DIRECTIVE = re.compile(r"^[ \t]*#(?:\\\n|[^\n])*", re.MULTILINE)
_ATTRIBUTE = re.compile(r"\[\[.*?\]\]|\b(?:__attribute__\s*\(\(.*?\)\)+|alignas\s*\(.*?\))")
_SCOPE = re.compile(r"\s*(?:(?:inline\s+)?namespace\s*([\w:]*)|extern)\s*$")
_STRUCT = re.compile(r"\s*(?:typedef\s+)?(?:struct|class)\s*(\w*)\s*(?::\s*(?:public\s+)?([\w:]+)\s*)?$")
_FUNCTION = re.compile(
    r"(?:template\s*<(?P<template>.*)>)?[^<(]*?\bvoid\s+(?P<name>\w+)\s*\((?P<parameters>.*)\)\s*$", re.DOTALL
)
_ON_DEVICE = re.compile(r"__(?:global|aicore|vector|mix|simd_vf|simd_callee|simt_\w+)__|\bconstexpr\b")


class Definition(NamedTuple):
    """Something with braces at namespace level."""

    namespace: str  # with a trailing "::", or empty
    head: str
    body: str
    start: int
    end: int


class Parameter(NamedTuple):
    name: str
    type: str
    default: str | None = None


class Entry(NamedTuple):
    name: str  # qualified
    template: tuple[Parameter, ...]
    parameters: tuple[Parameter, ...]


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def code_only(text: str) -> str:
    """The same length and lines, without comments, literals, directives or attributes."""
    for pattern in (_QUOTED, _DIRECTIVE, _ATTRIBUTE):
        text = pattern.sub(lambda found: _blank(found[0]), text)
    return text


def definitions(code: str) -> Iterator[Definition]:
    scopes: list[str] = []
    start = opened = depth = 0
    for mark in re.finditer(r"[{};]", code):
        if depth:
            depth += {"{": 1, "}": -1}.get(mark[0], 0)
            if depth:
                continue
            yield Definition("".join(scopes), code[start:opened], code[opened + 1 : mark.start()], start, mark.end())
        elif mark[0] == "{" and (scope := _SCOPE.match(code, start, mark.start())):
            scopes.append(f"{scope[1]}::" if scope[1] else "")
        elif mark[0] == "{":
            opened, depth = mark.start(), 1
            continue
        elif mark[0] == "}" and scopes:
            scopes.pop()
        start = mark.end()


def split_commas(text: str) -> list[str]:
    parts, depth = [""], 0
    for character in text:
        depth += (character in "<([{") - (character in ">)]}")
        if character == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts if part.strip()]


def _parameters(text: str) -> tuple[Parameter, ...]:
    found = []
    for at, part in enumerate(split_commas(text)):
        declaration, _, default = part.partition("=")
        named = re.fullmatch(r"(.*[\s*&])(\w+)\s*", declaration, re.DOTALL)
        if named or declaration.strip() != "void":
            name, kind = (named[2], named[1]) if named else (f"unnamed_{at}", declaration)
            found.append(Parameter(name, " ".join(kind.split()), default.strip() or None))
    return tuple(found)


def find_entry(code: str, name: str | None, kernels: list[str], file: str) -> Entry:
    """`kernels` are the functions declared __global__, of which a lone one needs no naming."""
    if name is None and len(kernels) != 1:
        choices = f"It has {', '.join(kernels)}." if kernels else "It has no __global__ function."
        raise InputError(f"Say which function of {file} is the kernel, with entry=. {choices}")
    wanted, known = name or kernels[0], []
    for each in definitions(code):
        if function := _FUNCTION.search(each.head):
            known.append(function["name"])
            if wanted in (function["name"], each.namespace + function["name"]):
                template, parameters = _parameters(function["template"] or ""), _parameters(function["parameters"])
                return Entry(each.namespace + function["name"], template, parameters)
    raise InputError(f"{file} has no function named {wanted!r}. {nearest(wanted, kernels or known)}")


def global_functions(source: str) -> list[str]:
    return list(dict.fromkeys(re.findall(r"__global__[^;{]*?\bvoid\s+(\w+)\s*\(", code_only(source))))


def structs(code: str) -> dict[str, list[str]]:
    """Each plain struct's qualified name, with the paths of its fields: those of inner structs as "inner.field"."""
    found: dict[str, list[str]] = {}
    by_last_name: dict[str, list[str]] = {}
    for each in definitions(code):
        if not (struct := _STRUCT.match(each.head)):
            continue
        alias = re.match(r"\s*(\w+)", code[each.end : each.end + 200])
        name, paths = struct[1] or (alias[1] if alias else ""), list(by_last_name.get(_last(struct[2] or ""), ()))
        for kind, field, is_array in _fields(each.body):
            inner = by_last_name.get(_last(kind))
            paths += [field] if inner is None or is_array else [f"{field}.{path}" for path in inner]
        if name:
            found[each.namespace + name] = by_last_name[name] = paths
    return found


def _last(name: str) -> str:
    return name.rpartition("::")[2]


def _fields(body: str) -> Iterator[tuple[str, str, bool]]:
    count = 1
    while count:  # a method's body ends its declaration, and an initialiser says nothing
        body, count = re.subn(r"(\)\s*(?:const\s*)?)?\{[^{}]*\}", lambda found: ");" if found[1] else "", body)
    for statement in re.sub(r"\b(?:public|private|protected)\s*:", "", body).split(";"):
        declarators = [part.partition("=")[0] for part in split_commas(statement)]
        if not declarators or re.search(
            r"\b(?:static|using|typedef|friend|enum|template|operator)\b|\(", re.sub(r"\[.*\]", "", declarators[0])
        ):
            continue
        words = re.findall(r"[\w:]+", declarators[0].partition("[")[0])
        for declarator in declarators if len(words) > 1 else ():
            if name := re.search(r"([A-Za-z_]\w*)\s*(\[.*\])?\s*$", declarator, re.DOTALL):
                yield words[-2], name[1], bool(name[2])


def without_host_code(source: str) -> str:
    """A file that launches its own kernel, with every function that is not the device's blanked out."""
    code = code_only(source)
    if "<<<" not in code and not re.search(r"\bmain\s*\(", code):
        return source
    for each in definitions(code):
        is_function = (
            re.search(r"\)\s*(?:const|noexcept|\s)*$", each.head)
            and "=" not in each.head.partition("(")[0].rpartition(">")[2]
        )
        if is_function and not _ON_DEVICE.search(each.head):
            lines = source[each.start : each.end].split("\n")
            blanked = "\n".join(line if line.lstrip().startswith("#") else _blank(line) for line in lines)
            source = source[: each.start] + blanked + source[each.end :]
    return source
