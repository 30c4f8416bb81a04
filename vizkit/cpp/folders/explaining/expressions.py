"""Probing an expression: its conditions, the values that may reach the key, and its stores."""

import re
from contextlib import ExitStack

from vizkit.cpp.folders.explaining import names, syntax
from vizkit.cpp.folders.explaining.sites import PROBE, Decision, Given, Joined, ProbedFile, Store, Test
from vizkit.cpp.folders.explaining.syntax import ASSIGNMENTS, COMPARISONS, Tokens
from vizkit.cpp.source.tokens import Token

_AND, _OR = ("&&", "and"), ("||", "or")
_UNEVALUATED = ("sizeof", "decltype", "alignof", "typeid", "noexcept", "static_assert", "offsetof")
_HINTS = ("likely", "unlikely", "LIKELY", "UNLIKELY")
_BYTE_FUNCTIONS = ("memset", "memcpy", "memmove", "memset_s", "memcpy_s")


class Expressions:
    """`lambdas` collects the bodies that are met, which are statements."""

    def __init__(self, file: ProbedFile, choice_names: set[str]) -> None:
        self._file, self._choice_names = file, choice_names
        self.lambdas: list[Token] = []

    def statement(self, tokens: Tokens, in_branch: bool) -> None:
        parts = syntax.split(tokens, ",")
        first = parts[0][: syntax.find(parts[0], (*ASSIGNMENTS, "++", "--"))]
        declares = bool(first) and not syntax.is_path(first)
        for part in filter(None, parts):
            at = syntax.find(part, ASSIGNMENTS)
            if at and declares:
                self._declaration(part, at, in_branch)
            elif at:
                self._assignment(part, at, in_branch)
            elif declares:
                self._descend(part)
            elif "++" in (part[0].text, part[-1].text) or "--" in (part[0].text, part[-1].text):
                self._step(part)
            else:
                self.value(part)

    def returned(self, statement: Tokens, may_reach_key: bool) -> None:
        if may_reach_key:
            self._given(statement[1:], statement, "return")
        else:
            self.value(statement[1:], "return")

    def value(self, tokens: Tokens, target: str = "") -> None:
        while len(tokens) == 1 and tokens[0].text == "(":
            tokens = tokens[0].inside
        if len(parts := syntax.split(tokens, ",")) > 1:
            for part in parts:
                self.value(part)
        elif syntax.is_constant(tokens):
            return
        elif at := syntax.find(tokens, ASSIGNMENTS):
            self.value(tokens[at + 1 :])
        elif ternary := syntax.ternary_parts(tokens):
            self._decide(ternary[0], "", has_else=True)
            for arm in ternary[1:]:
                if syntax.is_constant(arm):
                    self._given(arm, (), target)
                else:
                    self.value(arm, target)
        elif syntax.find(tokens, (*_AND, *_OR, *COMPARISONS)) and syntax.find(tokens, ("<<",)) is None:
            self._decide(tokens, target, has_else=False)
        else:
            self._descend(tokens)

    def decision(self, number: int, tokens: Tokens, target: str, has_else: bool, branches: Tokens = ()) -> None:
        place, text = self._file.place(tokens[0]), self._file.text_of(tokens)
        assigns = syntax.assigned_names(branches)
        self._file.add(Decision(number, place, text, self._condition(tokens), has_else, target, assigns))

    def _decide(self, tokens: Tokens, target: str, has_else: bool) -> None:
        if not syntax.is_constant(tokens) and not names.is_status(self._file.text_of(tokens)):
            number = self._file.new_number()
            with self._file.wrapped(tokens, f"{PROBE}Decision({number}).test(", ")"):
                self.decision(number, tokens, target, has_else)

    def _condition(self, tokens: Tokens) -> Joined | Test:
        if syntax.find(tokens, ("?", ",", *ASSIGNMENTS)) is not None:
            return self._truth(tokens)
        for spellings in (_OR, _AND):
            if len(parts := syntax.split(tokens, *spellings)) > 1 and all(parts):
                return Joined(spellings[0], tuple(map(self._condition, parts)))
        operators = [at for at, token in enumerate(tokens) if token.text in COMPARISONS]
        if len(operators) == 1 and 0 < operators[0] < len(tokens) - 1 and not syntax.has_bitwise_operator(tokens):
            has_null = syntax.find(tokens, ("nullptr", "NULL")) is not None
            return self._null_test(tokens, operators[0]) if has_null else self._comparison(tokens, operators[0])
        if tokens[0].text in ("!", "not") and syntax.is_path(tokens[1:]):
            return Joined("!", (self._condition(tokens[1:]),))
        if tokens[-1].text == "(" and (len(tokens) == 1 or (len(tokens) == 2 and tokens[0].text in _HINTS)):
            return self._condition(tokens[-1].inside) if tokens[-1].inside else self._truth(tokens)
        is_check = tokens[-1].text == "(" and names.names_an_argument_check(syntax.last_name(tokens))
        return self._truth(tokens, expected=True if is_check else None)

    def _comparison(self, tokens: Tokens, at: int) -> Test:
        file, operator, sides = self._file, tokens[at], (tokens[:at], tokens[at + 1 :])
        variables = [syntax.variable_name(side) for side in sides if not syntax.is_constant(side)]
        name = variables[0] if len(variables) == 1 else ""
        is_quantity = not any(map(self._holds_a_choice, variables))
        site = file.add(Test(file.new_number(), file.place(operator), file.text_of(tokens), operator.text, name))
        self._descend(sides[0])
        file.insert(operator.end, f"{PROBE}between({site.number}, {int(is_quantity)}) {operator.text}")
        self._descend(sides[1])
        return site

    def _null_test(self, tokens: Tokens, at: int) -> Test:
        name = syntax.variable_name(tokens[:at])
        from_optional = name and re.search(rf"\b{name}\s*=[^;=]*Optional", self._file.original)
        is_optional = from_optional or "Optional" in self._file.text_of(tokens)
        return self._truth(tokens, expected=None if is_optional else tokens[at].text == "!=")

    def _truth(self, tokens: Tokens, expected: bool | None = None) -> Test:
        file, name = self._file, syntax.variable_name(tokens)
        is_quantity = syntax.find(tokens, ("%", "/", "-")) is not None
        site = file.add(Test(file.new_number(), file.place(tokens[0]), file.text_of(tokens), "", name, expected))
        with file.wrapped(tokens, f"{PROBE}compared({site.number}, {int(is_quantity)}, static_cast<bool>((", ")))"):
            self._descend(tokens)
        return site

    def _holds_a_choice(self, name: str) -> bool:
        return name in self._choice_names or names.names_a_choice(name)

    def _declaration(self, tokens: Tokens, at: int, in_branch: bool) -> None:
        left, right = tokens[:at], tokens[at + 1 :]
        name = syntax.last_name(left)
        is_plain = syntax.find(left, ("&", "&&", "*", "[", "static")) is None
        may_size_an_array = syntax.find(left, ("const",)) is not None and syntax.is_constant(right)
        if is_plain and not may_size_an_array and self._may_reach_key(name, right, in_branch):
            self._given(right, tokens[at - 1 :], name)
        else:
            self.value(right, name)

    def _assignment(self, tokens: Tokens, at: int, in_branch: bool) -> None:
        left, right = tokens[:at], tokens[at + 1 :]
        name = syntax.last_name(left)
        if not right or left[0].text == "std":  # std::tie and std::ignore are no place in memory
            return
        with self._file.wrapped(tokens, f"{PROBE}stored({self._store(tokens, name)}, ", ")"):
            if (chained := syntax.find(right, ASSIGNMENTS)) and syntax.is_path(right[:chained]):
                self._assignment(right, chained, in_branch)
            elif self._may_reach_key(name, right, in_branch):
                self._given(right, tokens, name)
            elif syntax.is_path(right) and right[0].text not in ("NULL", "nullptr"):
                with self._file.wrapped(right, f"{PROBE}source(", ")"):
                    self.value(right, name)
            else:
                self.value(right, name)

    def _step(self, tokens: Tokens) -> None:
        """`x++` becomes `x++, stored(x)`, unless naming x again would call something."""
        target = [token for token in tokens if token.text not in ("++", "--")]
        if syntax.variable_name(target) and syntax.find(target, ("(", "[", "*")) is None:
            number = self._store(tokens, syntax.last_name(target))
            self._file.insert(tokens[-1].end, f",{PROBE}stored({number}, {self._file.text_of(target)})")

    def _store(self, tokens: Tokens, target: str) -> int:
        file = self._file
        return file.add(Store(file.new_number(), file.place(tokens[0]), file.text_of(tokens), target)).number

    def _may_reach_key(self, name: str, value: Tokens, in_branch: bool) -> bool:
        if not value or value[0].text in ("{", "[", "NULL", "nullptr") or names.is_status(self._file.text_of(value)):
            return False
        return self._holds_a_choice(name) or names.names_a_key(name) or (in_branch and syntax.is_constant(value))

    def _given(self, tokens: Tokens, statement: Tokens, target: str) -> None:
        file = self._file
        text = file.text_of(statement) if statement else ""
        is_constant, is_variable = syntax.is_constant(tokens), bool(syntax.variable_name(tokens))
        site = file.add(Given(file.new_number(), file.place(tokens[0]), text, target, is_constant, is_variable))
        with file.wrapped(tokens, f"{PROBE}given({site.number}, ", ")"):
            self.value(tokens, target)

    def _descend(self, tokens: Tokens) -> None:
        """Into the brackets of an expression that has nothing to probe at its own level."""
        in_lambda_head = False
        for at, token in enumerate(tokens):
            before = tokens[at - 1] if at else None
            if token.text == "[" and not (before and syntax.ends_operand(before)):
                in_lambda_head = True
            elif token.text == "{" and in_lambda_head:
                self.lambdas.append(token)
                in_lambda_head = False
            elif token.inside and not in_lambda_head:
                if token.text == "(" and before and syntax.is_name(before):
                    self._call(tokens[: at + 1])
                elif syntax.find(token.inside, (";",)) is None:
                    self.value(token.inside)

    def _call(self, tokens: Tokens) -> None:
        """The call that `tokens` end with."""
        name, arguments = tokens[-2].text, tokens[-1].inside
        parts = syntax.split(arguments, ",")
        if name in _UNEVALUATED or names.is_check_or_log(name):
            # A check that leaves with no error hands the job to another class of tiler, and so chooses.
            if "CHECK" in name and len(parts) == 3 and not names.reports_error(self._file.text_of(tokens[-2:])):
                self.value(parts[0])
            return
        is_member = len(tokens) > 2 and tokens[-3].text in (".", "->")
        if name.lower().startswith("set") and names.names_a_key(name) and len(parts) == 1:
            self._given(arguments, tokens[-2:], name)
        elif name == "ASCENDC_TPL_SEL_PARAM":
            for part in filter(None, parts[1:]):
                self._given(part, (), name)
        else:
            with ExitStack() as stack:
                if name in _BYTE_FUNCTIONS and not is_member:
                    self._watch_bytes(tokens)
                elif name == "Append" and is_member and len(parts) == 1:
                    opening = f"{PROBE}appended({self._store(tokens[-2:], '')}, "
                    stack.enter_context(self._file.wrapped(arguments, opening, ")"))
                self.value(arguments)

    def _watch_bytes(self, tokens: Tokens) -> None:
        """`std::memcpy(` becomes `std::vizkit_bytes(7).memcpy(`, which probes.h declares in std and outside it."""
        self._file.insert(tokens[-2].start, f"vizkit_bytes({self._store(tokens[-2:], '')}).")
