"""The structs that a host's headers declare with TILING_DATA_FIELD_DEF. The vendor's build makes the kernel's copy."""

import itertools
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from vizkit.cpp.source.tokens import Token, calls_of, declarations, every_token, spelled, split_commas, tokenize
from vizkit.errors import InputError

_BEGIN, _END = "BEGIN_TILING_DATA_DEF", "END_TILING_DATA_DEF"
_NOT_FOLLOWED = re.compile(r"^[ \t]*#[ \t]*(?:include|error|pragma)\b.*", re.MULTILINE)


@cache
def _library_structs() -> frozenset[str]:
    """The high-level library's tilings, which kernel_operator.h defines for every kernel."""
    fields = Path(__file__).parents[1] / "host/library/high_level/fields.h"
    return frozenset(re.findall(r"#define VIZKIT_FIELDS_(\w+)", fields.read_text("utf-8")))


def joined(headers: Iterable[str]) -> str:
    """One text for the preprocessor, without the host's own headers. Those that only define constants come first."""
    return _NOT_FOLLOWED.sub("", "\n\n".join(sorted(headers, key=lambda text: _BEGIN in text)))


def registrations(tokens: Sequence[Token], operator: str) -> dict[int | None, list[str]]:
    """The structs registered for each key that has its own, and under None for the rest."""
    found: dict[int | None, list[str]] = {}
    for arguments in calls_of(tokens, "REGISTER_TILING_DATA_CLASS"):
        name, _, key = re.sub(r"_(\d+)$", r" \1", arguments[0].text if arguments else "").partition(" ")
        if name.replace("_", "").lower() == operator.replace("_", "").lower():
            found.setdefault(int(key) if key else None, []).append(arguments[-1].text)
    return found


class HostStructs:
    def __init__(self, preprocessed: str, operator: str) -> None:
        tokens = tokenize(preprocessed)
        self.registered = registrations(tokens, operator)
        self._constants = dict(_constants(tokens))
        self._definitions: dict[str, list[Sequence[Token]]] = {}
        for name, definition in _definitions(tokens):
            self._definitions.setdefault(name, []).append(definition)

    def missing_from(self, kernel: Sequence[Token]) -> str:
        """The definitions that the kernel may need and does not include, as C++."""
        words = [token.text for token in every_token(kernel)]
        included = {name for before, name in itertools.pairwise(words) if before in ("struct", "class")}
        included |= _library_structs()
        # Once the operator's own are known, the rest are left out: they may hold types that we lack.
        own = [name for names in self.registered.values() for name in names]
        ordered: dict[str, str] = {}
        for name in [*own, *words] if own else self._definitions:
            self._add(name, ordered, included)
        return "".join(ordered.values())

    def _add(self, name: str, ordered: dict[str, str], left_out: Collection[str]) -> None:
        if name not in self._definitions or name in ordered or name in left_out:
            return
        texts = {self._with_lengths(definition) for definition in self._definitions[name]}
        if len({text.replace(" ", "") for text in texts}) > 1:
            raise InputError(
                f"The host's headers define {name} in more than one way for this chip. Include the right one from the "
                "kernel, or move the other into its chip's folder, such as op_host/arch35."
            )
        for arguments in calls_of(self._definitions[name][0], "TILING_DATA_FIELD_DEF_STRUCT"):
            self._add(split_commas(arguments)[0][-1].text, ordered, {*left_out, name})
        ordered[name] = f"{min(texts)};\n"

    def _with_lengths(self, definition: Sequence[Token]) -> str:
        """With its constants' values in their place, since the kernel may define the same constants itself."""
        text = spelled(definition)
        for arguments in calls_of(definition, "TILING_DATA_FIELD_DEF_ARR"):
            for length in split_commas(arguments)[1:2]:
                written = spelled(arguments)
                before, after = spelled(split_commas(arguments)[0]), arguments[-1].text
                text = text.replace(f"({written})", f"({before}, {self._value(length)}, {after})")
        return text

    def _value(self, expression: Sequence[Token], within: Collection[str] = ()) -> str:
        def value_of(word: re.Match[str]) -> str:
            name = word[1]
            known = name in self._constants and name not in within
            return f"({self._value(self._constants[name], {*within, name})})" if known else word[0]

        return re.sub(r"(?:\w+::)*(\w+)", value_of, spelled(expression))


def _constants(tokens: Sequence[Token]) -> Iterator[tuple[str, Sequence[Token]]]:
    for each in declarations(tokens):
        words = [token.text for token in each.head]
        if each.has("const", "constexpr") and "=" in words:
            yield words[words.index("=") - 1], each.head[words.index("=") + 1 :]


def _definitions(tokens: Sequence[Token]) -> Iterator[tuple[str, Sequence[Token]]]:
    begun = None
    for at, token in enumerate(tokens):
        if token.text == _BEGIN:
            begun = at
        elif token.text == _END and begun is not None:
            yield spelled(tokens[begun + 1].inside), tokens[begun : at + 1]
            begun = None
        elif token.text == "{":
            yield from _definitions(token.inside)
