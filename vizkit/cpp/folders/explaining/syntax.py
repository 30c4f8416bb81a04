"""As much of the form of a C++ expression as placing a probe needs. The compiler then checks each probe."""

import itertools
import re
from collections.abc import Container, Sequence

from vizkit.cpp.folders.explaining import names
from vizkit.cpp.source.tokens import Token, every_token

Tokens = Sequence[Token]
TEMPLATE_ARGUMENTS = "<>"
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
ASSIGNMENTS = ("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=")
_OPERATORS = {*ASSIGNMENTS, ">=", ">>", "&&", "||", "++", "--"}
_ENDS_TEMPLATE_SEARCH = (";", "{", "?", ":", "=", "==", "!=", "<=", "|")
_KEYWORDS = ("auto", "const", "static", "return", "new", "delete", "throw", "goto", "else", "operator")


def with_operators(tokens: Tokens) -> list[Token]:
    """Operators such as `>=` become one token each, and so does a list of template arguments."""
    joined: list[Token] = []
    at = 0
    while at < len(tokens):
        token, last = tokens[at], joined[-1] if joined else None
        if token.text == "<" and last and (close := _template_end(tokens, at)):
            joined.append(Token(TEMPLATE_ARGUMENTS, token.start, tokens[close].end))
            at = close
        elif last and last.end == token.start and last.text + token.text in _OPERATORS:
            joined[-1] = Token(last.text + token.text, last.start, token.end)
        else:
            joined.append(token._replace(inside=with_operators(token.inside)) if token.inside else token)
        at += 1
    return joined


def _template_end(tokens: Tokens, start: int) -> int | None:
    name, opening, depth = tokens[start - 1], tokens[start], 0
    is_spaced = name.end < opening.start and start + 1 < len(tokens) and opening.end < tokens[start + 1].start
    if not is_name(name) or (is_spaced and name.text != "template" and not name.text.endswith("_cast")):
        return None
    for at in range(start, len(tokens)):
        text = tokens[at].text
        is_and = text == "&" == tokens[at - 1].text and at + 1 < len(tokens) and tokens[at + 1].text not in ">,"
        if is_and or (text in _ENDS_TEMPLATE_SEARCH and name.text != "template"):
            return None
        depth += {"<": 1, ">": -1}.get(text, 0)
        if not depth:
            return at
    return None


def is_name(token: Token) -> bool:
    return bool(re.fullmatch(r"[^\W\d]\w*", token.text))


def ends_operand(token: Token) -> bool:
    return token.text in ("(", "[", TEMPLATE_ARGUMENTS) or (token.text[-1].isalnum() or token.text[-1] in "_'\"")


def find(tokens: Tokens, texts: Container[str], start: int = 0) -> int | None:
    return next((at for at in range(start, len(tokens)) if tokens[at].text in texts), None)


def split(tokens: Tokens, *separators: str) -> list[Tokens]:
    cuts = [at for at, token in enumerate(tokens) if token.text in separators]
    return [tokens[before + 1 : after] for before, after in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)]


def ternary_parts(tokens: Tokens) -> tuple[Tokens, Tokens, Tokens] | None:
    question, depth = find(tokens, ("?",)), 0
    for at in range(question or len(tokens), len(tokens)):
        depth += {"?": 1, ":": -1}.get(tokens[at].text, 0)
        if question and not depth:
            return tokens[:question], tokens[question + 1 : at], tokens[at + 1 :]
    return None


def has_bitwise_operator(tokens: Tokens) -> bool:
    """These bind less tightly than a comparison does."""
    pairs = itertools.pairwise(tokens)
    return any(token.text in ("&", "|", "^") and ends_operand(before) for before, token in pairs)


def is_path(tokens: Tokens) -> bool:
    """Whether it is like `*a.b->c(d)[e]`: a thing, with no arithmetic on it and no type before it."""
    while tokens and tokens[0].text in ("*", "::"):
        tokens = tokens[1:]
    if not tokens or tokens[0].text in _KEYWORDS or not (is_name(tokens[0]) or tokens[0].text == "("):
        return False
    for before, token in itertools.pairwise(tokens):
        follows_access = before.text in (".", "->", "::")
        if not (is_name(token) if follows_access else token.text in (".", "->", "::", "(", "[", TEMPLATE_ARGUMENTS)):
            return False
    return True


def last_name(tokens: Tokens) -> str:
    return next((token.text for token in reversed(tokens) if is_name(token)), "")


def variable_name(tokens: Tokens) -> str:
    """Its last name, if it is a variable or a member."""
    return tokens[-1].text if is_path(tokens) and is_name(tokens[-1]) and not is_constant(tokens) else ""


def is_constant(tokens: Tokens) -> bool:
    """Whether it has only numbers and names that are written as constants are."""
    for at, token in enumerate(tokens):
        following = tokens[at + 1].text if at + 1 < len(tokens) else ""
        if token.text in ("NULL", "{") or token.text[-1] == '"':
            return False
        if token.text == "sizeof" or (at and tokens[at - 1].text in ("sizeof", "::") and following != "("):
            continue
        is_qualifier = following == "::" or token.text.endswith(("_cast", "_t"))
        if is_name(token) and not is_qualifier and not names.is_constant(token.text):
            return False
        if token.inside and not is_constant(token.inside):
            return False
    return bool(tokens)


def assigned_names(tokens: Tokens) -> frozenset[str]:
    pairs = itertools.pairwise(every_token(tokens))
    return frozenset(before.text for before, token in pairs if token.text in ASSIGNMENTS and is_name(before))


def names_set_to_constants(tokens: Tokens) -> set[str]:
    """The variables of a file that are assigned several times, and only constants: they hold a choice."""
    assigned: dict[str, list[bool]] = {}
    for block in (token for token in every_token(tokens) if token.text == "{"):
        for statement in split(block.inside, ";"):
            if at := find(statement, ASSIGNMENTS):
                is_fixed = statement[at].text == "=" and is_constant(statement[at + 1 :])
                assigned.setdefault(last_name(statement[:at]), []).append(is_fixed)
    return {name for name, fixed in assigned.items() if len(fixed) > 1 and all(fixed)}
