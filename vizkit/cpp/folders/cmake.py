"""The commands of a CMakeLists.txt that apply to a chip. Only `set` and simple conditions are followed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_TOKEN = re.compile(r'#\[\[.*?\]\]|#[^\n]*|"(?:\\.|[^"\\])*"|[()]|(?:\\.|[^\s()#"\\]|"[^"\n]*")+', re.DOTALL)
_VARIABLE = re.compile(r"\$\{(\w+)\}")
_KEYWORD = re.compile(r"[A-Z][A-Z_]+")
_SOC = re.compile(r"(?:ascend|kirin|mc)x?\d\w*", re.IGNORECASE)


@dataclass(frozen=True)
class Command:
    name: str
    words: tuple[str, ...]
    file: Path

    def after(self, keyword: str) -> list[str]:
        """The words between a keyword and the next one."""
        found: list[str] = []
        for word in self.words[self.words.index(keyword) + 1 :] if keyword in self.words else ():
            if found and _KEYWORD.fullmatch(word):
                break
            found.append(word)
        return found


def names_soc(word: str, soc: str) -> bool:
    """Build files name a family, as ascend910b, or one of its chips, as Ascend910B3."""
    return word.lower().startswith(soc)


def read_commands(text: str, file: Path, soc: str) -> list[Command]:
    """Where a condition cannot be judged, the commands of both its branches count."""
    commands = []
    variables: dict[str, list[str]] = {}
    conditions: list[list[bool | None]] = []  # of each open `if`: what its branches so far came to
    for name, written in _calls(text):
        words = [word for each in written for word in _expanded(each, variables)]
        if name == "if":
            conditions.append([_judge(words, soc)])
        elif name in ("elseif", "else") and conditions:
            conditions[-1].append(_judge(words, soc) if name == "elseif" else None)
        elif name == "endif":
            conditions = conditions[:-1]
        elif all(branches[-1] is not False and True not in branches[:-1] for branches in conditions):
            commands.append(Command(name, tuple(words), file))
            if name == "set" and words:
                variables[words[0]] = words[1 : words.index("CACHE") if "CACHE" in words else None]
            elif name == "list" and words[:1] == ["APPEND"] and words[1:]:
                variables[words[1]] = [*variables.get(words[1], ()), *words[2:]]
    return commands


def _calls(text: str) -> Iterator[tuple[str, list[str]]]:
    name, depth = "", 0
    words: list[str] = []
    for token in _TOKEN.findall(text):
        if token == "(":
            depth += 1
        elif token == ")":
            depth = max(depth - 1, 0)
            if not depth:
                yield name, words
                words = []
        elif not token.startswith("#"):
            if depth:
                words.append(token[1:-1] if token.startswith('"') else token)
            else:
                name = token.lower()


def _expanded(word: str, variables: dict[str, list[str]]) -> list[str]:
    word = _VARIABLE.sub(lambda use: ";".join(variables.get(use[1], [use[0]])), word)
    return [part for part in word.split(";") if part]


def _judge(words: list[str], soc: str) -> bool | None:
    """Whether a condition holds in a release build for this chip, or None if that is not known."""
    if "OR" in words:
        left, right = _judge(words[: words.index("OR")], soc), _judge(words[words.index("OR") + 1 :], soc)
        return True if left or right else None if None in (left, right) else False
    if "AND" in words:
        left, right = _judge(words[: words.index("AND")], soc), _judge(words[words.index("AND") + 1 :], soc)
        return False if False in (left, right) else None if None in (left, right) else True
    if words[:1] == ["NOT"]:
        inner = _judge(words[1:], soc)
        return None if inner is None else not inner
    if socs := [each for word in words for each in _SOC.findall(word)]:
        return any(names_soc(each, soc) for each in socs)
    if any("CMAKE_BUILD_TYPE" in word for word in words):
        return not any(word.startswith("Debug") for word in words)
    return None
