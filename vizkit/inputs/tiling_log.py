"""The names and numbers in a tiler's log lines, or in typed name=value pairs."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# Colours; MODULE(pid,process):timestamp; a date or a time; file:line.
_LOG_PREFIX = re.compile(
    r"\x1b\[[\d;]{0,20}m|\b\w++\(\d++, ?[^()\n]{0,80}\):[\d:.-]*+|\b\d{4}[-/]\d\d[-/]\d\d[\d:.t-]*+"
    r"|\b\d\d?:\d\d:\d\d[\d.]*+|\b\w++\.(?:cpp|cc|hpp|h|c|py):\d++",
    re.IGNORECASE,
)
_FLAGS = re.IGNORECASE | re.ASCII
_IDENTIFIER = r"[a-z_]\w*+(?:(?:\.|->)[a-z_]\w*+)*+(?:\(\))?"
_NAME = re.compile(rf"[\[(<] ?(?P<bracketed>{_IDENTIFIER}) ?[\])>]|\b(?P<bare>{_IDENTIFIER})", _FLAGS)
_NUMBER = r"[-+]?(?>0x[0-9a-f]{1,16}|\d{1,30}(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?|true|false)"
_ITEM = rf"[\"']?{_NUMBER}[ulf]{{0,3}}+(?!\w|[.']\d)[\"']?"
_LIST = rf"[\[({{]\s*+(?:{_ITEM}[\s,]*+)++[\])}}]"
_VALUE = re.compile(
    rf"[\"']?(?:\[(?P<index>\d{{1,6}})\](?=[\"']?[ \t]*+(?:[:=]|is\b|[-\d])))?[\"']?[ \t]*+"
    rf"(?:(?P<sign>is\b[ \t]*+[:=]?|[-=]>|[:=]++|[\u4e3a\u662f]:?)[ \t]*+|[,;|][ \t]*+)?"
    rf"(?P<numbers>(?P<list>{_LIST})|{_ITEM}(?:[ \t,]++{_ITEM})*+)?",
    _FLAGS,
)
# What shows that the number before it is only the start of the value.
_VALUE_GOES_ON = re.compile(
    rf"""[ \t]*+(?:\*\*?|<<|>>|->|[-+/%^&?@\u00d7\u00f7\u00b7])[ \t]*+  # arithmetic, unless another field follows
        (?:[-+~(\d]*\d|\(|(?!{_IDENTIFIER}[ \t]*+(?:[:=]|is\b))[a-z_])
    | [ \t]*+(?:x|\||~|\.\.+|//)[ \t]*+\d++(?![ \t]*+[^\s,;.\d])  # a product or a range, but not a comment
    | [:'_\[][ \t]?\d | \.\. | [%*+](?![*+/]) | ,\d
    | [ \t]*+(?:(?:[kmg]i?b?)\b(?![ \t]*+(?:[:=\[(\d]|is\b))|[\u5343\u4e07\u4ebf])  # a unit that multiplies
    """,
    _FLAGS | re.VERBOSE,
)
_THOUSANDS = re.compile(r"\d[, ]0\d\d\b")  # 2,048 is not the list 2, 48
_STARTS_A_NUMBER = re.compile(r"[\[({]?[-+]?\.?\d")
_WORDS_BEFORE = re.compile(r"(?:\b[a-z]++[ -]){1,4}\Z", _FLAGS)
_OPERAND_BEFORE = re.compile(r"\b[a-z_]\w*+(?: ?[*+/] ?| - )\Z", _FLAGS)
_LOOK_BACK = 60


class Entry(NamedTuple):
    name: str
    value: Any  # None if a value is due, as after a colon, and no number can be read
    position: int | None = None  # in an array
    line: int = 0
    evident: bool = True  # false for a word and a number side by side, as in any sentence
    words_before: tuple[str, ...] = ()  # they may be part of the name, as in "Block Dim: 4"
    misfit: str = ""  # a value that starts as a number and is something else, such as 8*2


def logged_entries(text: str) -> Iterator[Entry]:
    text, at, line = _LOG_PREFIX.sub(" ", text), 0, 1
    while name := _NAME.search(text, at):
        value = _VALUE.match(text, name.end())
        assert value is not None  # every part of it is optional
        line += text.count("\n", at, name.start())
        if entry := _entry(text, name, value):
            yield entry._replace(line=line)
        at = value.end() if value["numbers"] else name.end()
        line += text.count("\n", name.start(), at)


def _entry(text: str, name: re.Match[str], value: re.Match[str]) -> Entry | None:
    written = value["numbers"] or ""
    start = value.end() - len(written)
    starts_a_number = bool(_STARTS_A_NUMBER.match(text, start))
    if written:
        is_misfit = bool(_VALUE_GOES_ON.match(text, value.end()) or _THOUSANDS.search(written))
    else:
        is_misfit = starts_a_number and bool(value["sign"])
    if not (written or starts_a_number or value["sign"] in (":", "=")):
        return None
    if name["bracketed"] and value["list"] and not value["sign"]:
        return None  # a log's tags, as in [Function][4711]
    before = text[max(name.start() - _LOOK_BACK, 0) : name.start()]
    if _OPERAND_BEFORE.search(before) or (start == name.end() and written.startswith(("-", "+"))):
        return None  # neither "rows * tail = 64" nor "tail-1" gives tail

    numbers = [plain_value(word) for word in re.findall(_NUMBER, written, _FLAGS)]
    words = _WORDS_BEFORE.search(before)
    return Entry(
        name=(name["bracketed"] or name["bare"]).removesuffix("()"),
        value=numbers if len(numbers) > 1 else numbers[0] if numbers else None,
        position=None if value["index"] is None else int(value["index"]),
        evident=bool(value["sign"] or value["list"]),
        words_before=tuple(re.findall(r"\w+", words[0])) if words else (),
        misfit=text[start : start + 30].partition("\n")[0] if is_misfit else "",
    )


def plain_value(value: Any) -> Any:
    """A number as an int wherever it is whole, though it came as text, as a truth value or with a point."""
    if isinstance(value, list):
        return [plain_value(each) for each in value]
    if isinstance(value, str) and re.fullmatch(_NUMBER, word := value.strip().lower(), re.ASCII):
        if word in ("true", "false"):
            return int(word == "true")
        value = int(word, 16) if "x" in word else float(word) if re.search("[.e]", word) else int(word)
    is_whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer() and abs(value) <= 2**53)
    return int(value) if is_whole else value
