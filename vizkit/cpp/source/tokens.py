"""C++ text as tokens, nested by their brackets and grouped into declarations. Nothing here knows what a type is."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
    (?P<skipped> //(?:\\\n|[^\n])* | /\*.*?\*/ | \#(?:\\\n|[^\n])* )
    | (?:u8|[uUL])?R"(?P<delimiter>[^\s()\\]*)\(.*?\)(?P=delimiter)"
    | (?:u8|[uUL])?(?: "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' )
    | \.?\d(?:[eEpP][-+]|'\w|[\w.])*
    | \w+ | <<< | << | [<=!]= | -> | :: | \S
    """,
    re.DOTALL | re.VERBOSE,
)
_OPENERS, _CLOSERS = ("(", "[", "{"), (")", "]", "}")
_TAKES_ARGUMENTS = ("__attribute__", "alignas", "decltype", "noexcept", "__declspec")


class Token(NamedTuple):
    """An opening bracket stands for everything up to its closing one."""

    text: str
    start: int
    end: int
    inside: Sequence["Token"] = ()


class Declaration(NamedTuple):
    """The tokens up to a semicolon, or up to a pair of braces."""

    namespace: str  # with a trailing "::", or empty
    head: list[Token]  # without attributes
    body: Token | None
    start: int
    end: int

    def has(self, *words: str) -> bool:
        return any(token.text in words for token in self.head)


def tokenize(text: str, spans: Iterable[tuple[int, int]] | None = None) -> list[Token]:
    """Those in `spans`, or in the whole text, without comments and directives."""
    levels: list[list[Token]] = [[]]
    for start, end in [(0, len(text))] if spans is None else spans:
        for found in _TOKEN.finditer(text, start, end):
            if found["skipped"]:
                continue
            if found[0] in _CLOSERS and len(levels) > 1:
                inside = levels.pop()
                levels[-1][-1] = levels[-1][-1]._replace(end=found.end(), inside=inside)
                continue
            levels[-1].append(Token(found[0], found.start(), found.end()))
            if found[0] in _OPENERS:
                levels.append([])
    return [token for level in levels for token in level]  # an unclosed bracket is for the compiler to report


def every_token(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from every_token(token.inside)


def spelled(tokens: Sequence[Token]) -> str:
    """As C++ on one line."""
    text = ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        text += " " if before and before.end < token.start else ""
        text += token.text
        if token.text in _OPENERS:
            text += spelled(token.inside) + _CLOSERS[_OPENERS.index(token.text)]
    return text


def calls_of(tokens: Sequence[Token], *names: str) -> Iterator[Sequence[Token]]:
    """What stands in the parentheses after each use of a name, at any depth."""
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before and before.text in names and token.text == "(":
            yield token.inside
        else:
            yield from calls_of(token.inside, *names) if token.inside else ()


def outside_angles(tokens: Sequence[Token]) -> Iterator[tuple[int, Token]]:
    """Each token that is in no template's <...>, with its index."""
    depth = 0
    for at, token in enumerate(tokens):
        if token.text == "<" and any(later.text == ">" for later in tokens[at:]):
            depth += 1
        elif token.text == ">" and depth:
            depth -= 1
        elif not depth:
            yield at, token


def split_commas(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    commas = [at for at, token in outside_angles(tokens) if token.text == ","]
    bounds = zip([-1, *commas], [*commas, len(tokens)], strict=True)
    return [tokens[before + 1 : after] for before, after in bounds if after > before + 1]


def without_attributes(tokens: Sequence[Token]) -> list[Token]:
    """Also without the other parentheses that could be taken for a list of parameters."""
    kept: list[Token] = []
    for token in tokens:
        if token.text == "(" and kept and kept[-1].text in _TAKES_ARGUMENTS:
            kept.pop()
        elif not (token.text == "[" and token.inside and token.inside[0].text == "["):
            kept.append(token)
    return kept


def declarations(tokens: Sequence[Token], namespace: str = "") -> Iterator[Declaration]:
    """Those at this level, and in the namespaces and extern "C" blocks that it holds."""
    first = 0
    for at, token in enumerate(tokens):
        if token.text not in ("{", ";"):
            continue
        head = without_attributes(tokens[first:at])
        words = [each.text for each in head]
        if token.text == "{" and "namespace" in words:
            name = "".join(words[words.index("namespace") + 1 :])
            yield from declarations(token.inside, f"{namespace}{name}::" if name else namespace)
        elif token.text == "{" and len(words) == 2 and words[0] == "extern":
            yield from declarations(token.inside, namespace)
        else:
            yield Declaration(namespace, head, token if token.text == "{" else None, tokens[first].start, token.end)
        first = at + 1
