"""What a name suggests. It settles only what to probe and how: whether a line moved the key is then tried."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CONSTANT = re.compile(r"[A-Z][A-Z0-9_]+|k[A-Z]\w*|true|false|\.?\d.*")
_QUIET_MACRO = re.compile(r"[A-Z_0-9]*(?:LOG(?![I2]\w)|CHECK|ASSERT|REPORT|RETURN_IF)[A-Z_0-9]*|assert|printf")
_ENDS_A_CHOICE = {
    "key",
    "mode",
    "mod",
    "type",
    "flag",
    "kind",
    "id",
    "strategy",
    "policy",
    "template",
    "branch",
    "scene",
}
_STARTS_A_CHOICE = {"is", "has", "need", "can", "enable", "sch"}
_ARITHMETIC = {"ceil", "floor", "round", "align", "div", "min", "max", "gcd", "lcm"}
_BESIDE_ARITHMETIC = {"get", "up", "down", "to", "safe", "int", "a", "b", "division", "divide"}


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def is_constant(word: str) -> bool:
    return bool(_CONSTANT.fullmatch(word))


def is_status(text: str) -> bool:
    return bool(re.search(r"\bGRAPH_[A-Z]|\bEOK\b", text))


def reports_error(text: str) -> bool:
    return bool(re.search(r"LOGE|_ERR|GRAPH_FAILED|REPORT", text))


def is_check_or_log(name: str) -> bool:
    return bool(_QUIET_MACRO.fullmatch(name))


def names_a_choice(name: str) -> bool:
    """As `modeKey` and `isAligned` do, and `rowLength` does not."""
    words = _words(name)
    return bool(words) and not is_constant(name) and (words[-1] in _ENDS_A_CHOICE or words[0] in _STARTS_A_CHOICE)


def names_a_flag(name: str) -> bool:
    """A choice that the tiler makes, unlike a dtype or an id, which it reads."""
    return names_a_choice(name) and _words(name)[-1] not in ("type", "id")


def names_a_key(name: str) -> bool:
    return _words(name)[-1:] == ["key"] or "tilingkey" in name.lower().replace("_", "")


def names_an_argument_check(function: str) -> bool:
    return bool(re.match(r"Check(?:Input|Output|Param|Attr|Null)", function))


def names_arithmetic(function: str) -> bool:
    """As `CeilDiv` and `AlignUp` do."""
    words = set(_words(function))
    return bool(words & _ARITHMETIC) and words <= _ARITHMETIC | _BESIDE_ARITHMETIC
