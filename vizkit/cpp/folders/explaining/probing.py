"""Puts probes in a file's functions. Checks, logging, loops' heads and arithmetic helpers get none."""

from collections.abc import Collection

from vizkit.cpp.folders.explaining import names, syntax
from vizkit.cpp.folders.explaining.expressions import Expressions
from vizkit.cpp.folders.explaining.sites import PROBE, ProbedFile, Switch
from vizkit.cpp.folders.explaining.syntax import Tokens
from vizkit.cpp.source.tokens import Token, tokenize

_CONTROL = ("if", "switch", "for", "while", "do", "return", "else", "case", "default")
_NOT_RUN = ("constexpr", "static_assert", "using", "typedef", "struct", "class", "enum", "union", "asm", "__aicore__")
_SCOPES = ("namespace", "class", "struct", "extern")


def probe(path: str, text: str, left_out: Collection[int] = ()) -> ProbedFile:
    """`left_out` are the lines whose statements stay as they are."""
    file, tokens = ProbedFile(path, text, left_out), syntax.with_operators(tokenize(text))
    _Statements(file, Expressions(file, syntax.names_set_to_constants(tokens))).probe_scope(tokens)
    return file


class _Statements:
    def __init__(self, file: ProbedFile, expressions: Expressions) -> None:
        self._file, self._expressions = file, expressions
        self._returns_value = self._returns_key = False  # of the function in hand

    def probe_scope(self, tokens: Tokens) -> None:
        """A namespace or a class."""
        start = 0
        for at, token in enumerate(tokens):
            if token.text == "{":
                head = tokens[start:at]
                if any(each.text in _SCOPES for each in head) and head[-1].text != "(":
                    self.probe_scope(token.inside)
                elif syntax.find(head, _NOT_RUN) is None and syntax.find(token.inside, (";", "{")) is not None:
                    self._function(head, token)
            elif token.text == "(":  # a lambda may be registered as the tiler
                self.probe_scope(token.inside)
            if token.text in ("{", ";"):
                start = at + 1

    def _function(self, head: Tokens, body: Token) -> None:
        calls = [at for at, token in enumerate(head) if token.text == "("]
        before = head[: calls[-1]] if calls else ()
        name = syntax.last_name(before)
        if not calls or names.names_arithmetic(name):
            return
        self._returns_value = syntax.find(before, ("&", "*")) is None
        self._returns_key = self._returns_value and (names.names_a_key(name) or names.names_a_choice(name))
        self._block(body.inside, in_branch=False)
        self._returns_value = self._returns_key = False
        while self._expressions.lambdas:
            self._block(self._expressions.lambdas.pop().inside, in_branch=False)

    def _block(self, tokens: Tokens, in_branch: bool) -> None:
        while tokens:
            end = _statement_end(tokens, 0)
            self._statement(tokens[:end], in_branch)
            tokens = tokens[end:]

    def _statement(self, tokens: Tokens, in_branch: bool) -> None:
        first = tokens[0].text
        if first == "{":
            self._block(tokens[0].inside, in_branch)
        elif first == "if":
            self._if(tokens)
        elif first == "switch" and len(tokens) == 3:
            self._switch(tokens)
        elif first in ("for", "while", "catch"):
            self._block(tokens[2:], in_branch)
        elif first == "do":
            self._block(tokens[1 : _statement_end(tokens, 1)], in_branch)
        elif tokens[-1].text == ";" and self._file.can_probe(tokens[:-1]) and syntax.find(tokens, _NOT_RUN) is None:
            if first == "return":
                self._return(tokens[:-1], in_branch)
            else:
                self._expressions.statement(tokens[:-1], in_branch)

    def _return(self, tokens: Tokens, in_branch: bool) -> None:
        value = tokens[1:]
        if value and not names.is_status(self._file.text_of(value)):
            is_chosen = self._returns_value and in_branch and syntax.is_constant(value)
            self._expressions.returned(tokens, value[0].text != "{" and (is_chosen or self._returns_key))

    def _if(self, tokens: Tokens) -> None:
        head = syntax.find(tokens, ("(",))
        if head is None:
            return
        end = _statement_end(tokens, head + 1)
        condition, body, otherwise = tokens[head].inside, tokens[head + 1 : end], tokens[end + 1 :]
        if head == 1 and self._can_decide(condition) and (otherwise or not self._only_refuses(body)):
            number = self._file.new_number()
            with self._file.wrapped(condition, f"{_declared(number)}.test(", ")"):
                self._expressions.decision(number, condition, "", bool(otherwise), tokens[head + 1 :])
        self._block(body, in_branch=True)
        self._block(otherwise, in_branch=True)

    def _switch(self, tokens: Tokens) -> None:
        file, subject, body = self._file, tokens[1].inside, tokens[2].inside
        starts = [at + 1 for at, token in enumerate(body) if token.text == "case"]
        labels = tuple(file.text_of(body[start : syntax.find(body, (":",), start)]) for start in starts)
        if labels and file.can_probe(tokens) and self._can_decide(subject):
            text, name = file.text_of(tokens[:2]), syntax.variable_name(subject)
            site = file.add(Switch(file.new_number(), file.place(tokens[0]), text, labels, name))
            with file.wrapped(subject, f"{_declared(site.number)}.choose(", f", {', '.join(labels)})"):
                self._expressions.value(subject)
        self._block(body, in_branch=True)

    def _can_decide(self, condition: Tokens) -> bool:
        if not self._file.can_probe(condition) or syntax.find(condition, (";", "=")) is not None:
            return False
        return not syntax.is_constant(condition) and not names.is_status(self._file.text_of(condition))

    def _only_refuses(self, body: Tokens) -> bool:
        """Whether it is the body of an argument check, which reports an error and returns."""
        inside = body[0].inside if len(body) == 1 else body
        is_straight = syntax.find(inside, ("if", "switch", "for", "while")) is None
        returns = syntax.find(inside, ("return",)) is not None
        return is_straight and returns and names.reports_error(self._file.text_of(inside))


def _declared(number: int) -> str:
    return f"{PROBE}Decision vizkit_{number}({number}); vizkit_{number}"


def _statement_end(tokens: Tokens, start: int) -> int:
    """The index past the statement that begins at `start`. A label counts as a statement."""
    if start >= len(tokens):
        return len(tokens)
    first = tokens[start].text
    if first in ("{", "try", "else"):
        return start + 1
    if first in ("if", "switch", "for", "while", "catch"):
        end = _statement_end(tokens, (syntax.find(tokens, ("(",), start) or start) + 1)
        has_else = first == "if" and end < len(tokens) and tokens[end].text == "else"
        return _statement_end(tokens, end + 1) if has_else else end
    if first == "do":
        return _statement_end(tokens, _statement_end(tokens, start + 1))
    if first in ("case", "default"):
        return (syntax.find(tokens, (":",), start) or start) + 1
    # A macro's call may have no semicolon.
    stop = syntax.find(tokens, (";", *_CONTROL), start + (first != ";"))
    return len(tokens) if stop is None else stop + (tokens[stop].text == ";")
