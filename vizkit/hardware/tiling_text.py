"""Tiling values as engineers have them: a dict, JSON, debug log lines, a unit test's words or a raw struct."""

import contextlib
import json
import os
import re
import reprlib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from vizkit.hardware.errors import InputError, nearest

MAX_TILING_BYTES = 8 * 2**20

# What travels beside the struct. A field of the same name comes first: numBlocks may count a cache's pages.
_LAUNCH_VALUES = {"tilingkey": "key", "key": "key", "blockdim": "block_dim", "numblocks": "block_dim"}
_LAUNCH_VALUES |= {"usedcorenum": "block_dim", "needcorenum": "block_dim"}

# Colours; MODULE(pid,process):timestamp; a date or a time; file:line.
_LOG_PREFIX = re.compile(
    r"\x1b\[[\d;]{0,20}m|\b\w++\(\d++, ?[^()\n]{0,80}\):[\d:.-]*+|\b\d{4}[-/]\d\d[-/]\d\d[\d:.t-]*+"
    r"|\b\d\d?:\d\d:\d\d[\d.]*+|\b\w++\.(?:cpp|cc|hpp|h|c|py):\d++",
    re.IGNORECASE,
)
_NAME = re.compile(r"\b[a-z_]\w*+(?:(?:\.|->)[a-z_]\w*+)*+(?:\(\))?", re.IGNORECASE | re.ASCII)
_NUMBER = r"[-+]?(?>0x[0-9a-f]{1,16}|\d{1,30}(?:\.\d{1,30})?(?:e[-+]?\d{1,3})?|true|false)"
_ITEM = rf"[\"']?{_NUMBER}[ulf]{{0,3}}+(?!\w|\.\d)[\"']?"
_LIST = rf"[\[({{]\s*+(?:{_ITEM}[\s,]*+)++[\])}}]"
_VALUE = re.compile(
    rf"[\"']?(?:\[(?P<index>\d{{1,6}})\](?=[\"']?[ \t]*+(?:[:=]|is\b|[-\d])))?[\"']?[ \t]*+"
    rf"(?:(?P<sign>is\b[ \t]*+[:=]?|[:=]++)[ \t]*+|[,;|][ \t]*+)?"
    rf"(?:(?P<list>{_LIST})|(?P<plain>{_ITEM}(?:[ \t,]++{_ITEM})*+))?",
    re.IGNORECASE | re.ASCII,
)
_WORDS = re.compile(r"[\s\"',;]*+(?:-?[0-9]{1,20}+(?![0-9-])[\s\"',;]*+)++")


@dataclass
class GivenTiling:
    """`fields` are under the struct's own names. An array given entry by entry is a dict by index."""

    fields: dict[str, Any] = field(default_factory=dict)
    launch: dict[str, Any] = field(default_factory=dict)  # "key" and "block_dim", if they came too
    unknown: list[str] = field(default_factory=list)
    raw: bytes | None = None  # the struct's own bytes, in place of all the above


class _Entry(NamedTuple):
    name: str
    value: Any  # None if the name has a colon or an equals sign, and then no number
    position: int | None = None  # in an array
    line: int = 0
    evident: bool = True  # false for a word and a number side by side, as in any sentence


def read_tiling(given: Any, names: Iterable[str]) -> GivenTiling:
    """Match what was given with a struct's field names, whatever the case and underscores.

    A log or a file may hold more than the struct, so its unknown names are listed. In a dict they are typing errors.
    """
    names = list(names)
    if isinstance(given, Mapping):
        found = _matched(_nested_entries(given.items()), names)
        if found.unknown:
            raise InputError(f"there is no tiling field {found.unknown[0]!r}. {nearest(found.unknown[0], names)}")
        return found
    if isinstance(given, os.PathLike) or (isinstance(given, str) and _names_a_file(given)):
        content = _read_file(Path(os.path.expanduser(given)))
        given = content if Path(given).suffix.lower() == ".bin" else content.decode("utf-8-sig", "replace")
    if isinstance(given, bytes | bytearray):
        return GivenTiling(raw=bytes(given))
    if not isinstance(given, str):
        raise InputError(
            f"tiling is a {type(given).__name__}. Pass a dict of fields, JSON, log lines or a file's name."
        )
    return _from_text(given, names)


def unmatched_notes(found: GivenTiling, names: Iterable[str], otherwise: str) -> list[str]:
    """The unknown and the missing fields, in words. `otherwise` says what becomes of a missing one."""
    missing = [name for name in names if name not in found.fields]
    notes = [f"Unknown in the tiling, and ignored: {_some(found.unknown)}."] * bool(found.unknown)
    return notes + [f"Missing from the tiling, so {otherwise}: {_some(missing)}."] * bool(missing)


def _some(names: list[str], most: int = 30) -> str:
    return ", ".join(name[:60] for name in names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def _names_a_file(text: str) -> bool:
    one_line = "\n" not in text and "\0" not in text
    return one_line and (text.lower().endswith((".log", ".txt", ".json", ".bin")) or os.path.isfile(text))


def _read_file(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_TILING_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the tiling {path}: {error.strerror}") from None
    _limit(len(content))
    return content


def _limit(size: int) -> None:
    if size > MAX_TILING_BYTES:
        raise InputError(f"a tiling may take {MAX_TILING_BYTES >> 20} MiB; cut the log down to one launch's lines")


def _from_text(text: str, names: list[str]) -> GivenTiling:
    _limit(len(text))
    text = unicodedata.normalize("NFKC", text).lstrip("\ufeff").translate({0x3010: "[", 0x3011: "]", 0x2212: "-"})
    text = "\n".join(re.sub("[\u2018\u2019\u201c\u201d]", '"', text).splitlines())
    if _WORDS.fullmatch(text):
        words = (int(word) % 2**64 for word in re.findall(r"-?[0-9]+", text))
        return GivenTiling(raw=b"".join(word.to_bytes(8, "little") for word in words))
    entries: Iterable[_Entry] = _logged_entries(text)
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(pairs := json.loads(text, object_pairs_hook=tuple), tuple):
            entries = list(_nested_entries(pairs))
    found = _matched(entries, names)
    if not found.fields and not found.launch:
        hint = nearest(found.unknown[0], names) if found.unknown else f"Its fields are {_some(names)}."
        raise InputError(
            f"found no tiling field in {reprlib.repr(text)}. Give name=value pairs, log lines or JSON, as UTF-8. {hint}"
        )
    return found


def _nested_entries(pairs: Iterable[tuple[Any, Any]], prefix: str = "") -> Iterator[_Entry]:
    for name, value in pairs:
        if isinstance(value, Mapping):
            yield from _nested_entries(value.items(), f"{prefix}{name}.")
        elif isinstance(value, tuple) and value and isinstance(value[0], tuple):  # a JSON object
            yield from _nested_entries(value, f"{prefix}{name}.")
        else:
            entry = re.fullmatch(r"(.*)\[([0-9]{1,6})\]", str(name))
            name, index = (entry[1], int(entry[2])) if entry else (name, None)
            yield _Entry(f"{prefix}{name}", _plain(value), index)


def _logged_entries(text: str) -> Iterator[_Entry]:
    text, at, line = _LOG_PREFIX.sub(" ", text), 0, 1
    while name := _NAME.search(text, at):
        value = _VALUE.match(text, name.end())
        assert value is not None  # every part of it is optional
        line += text.count("\n", at, name.start())
        numbers = [_plain(word) for word in re.findall(_NUMBER, value["list"] or value["plain"] or "", re.IGNORECASE)]
        if numbers or value["sign"] in (":", "="):
            held = numbers if len(numbers) > 1 else numbers[0] if numbers else None
            index = None if value["index"] is None else int(value["index"])
            yield _Entry(name[0].removesuffix("()"), held, index, line, bool(value["sign"] or value["list"]))
        at = value.end() if numbers else name.end()
        line += text.count("\n", name.start(), at)


def _plain(value: Any) -> Any:
    """A number as an int wherever it is whole, though it came as text, as a truth value or with a point."""
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, str) and re.fullmatch(_NUMBER, word := value.strip().lower(), re.ASCII):
        if word in ("true", "false"):
            return int(word == "true")
        value = int(word, 16) if "x" in word else float(word) if re.search("[.e]", word) else int(word)
    is_whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer() and abs(value) <= 2**53)
    return int(value) if is_whole else value


def _spellings(name: str) -> list[str]:
    """With fewer and fewer of its owners: tiling->inner.tail_ is also inner.tail and tail."""
    parts = [part.removeprefix("get_").replace("_", "") for part in re.split(r"\.|->", name.strip().lower())[-8:]]
    return [".".join(parts[start:]) for start in range(len(parts))]


def _matched(entries: Iterable[_Entry], names: list[str]) -> GivenTiling:
    known: dict[str, list[str]] = {}
    for name in names:
        for spelling in _spellings(name):
            known.setdefault(spelling, []).append(name)
    entries = list(entries)
    beside = any(entry.name.lower().startswith("fields.") for entry in entries)  # as `plan --json` prints it

    found, strangers, lines_with_fields = GivenTiling(), [], set()
    unreadable: dict[str, _Entry] = {}
    for entry in entries:
        spellings = _spellings(entry.name)
        matches = (
            [entry.name] if entry.name in names else next((known[each] for each in spellings if each in known), [])
        )
        if spellings[-1] in _LAUNCH_VALUES and (not matches or (beside and len(spellings) == 1)):
            if entry.value is not None or not entry.line:  # in a log, "key:" may begin anything
                _keep(found.launch, _LAUNCH_VALUES[spellings[-1]], entry)
        elif len(matches) > 1:
            raise InputError(f"the tiling's {entry.name} could be {' or '.join(matches)}; write it in full")
        elif not matches:
            strangers.append(entry)
        elif entry.value is None:
            unreadable[matches[0]] = entry
        else:
            _keep(found.fields, matches[0], entry)
            lines_with_fields.add(entry.line if not entry.evident else None)
    for name in unreadable.keys() - found.fields.keys():
        raise InputError(f"the tiling's {name}{_on_line(unreadable[name])} has no value that reads as a number")
    named = (each for each in strangers if each.value is not None and (each.evident or each.line in lines_with_fields))
    found.unknown = list(dict.fromkeys(each.name for each in named))
    return found


def _keep(values: dict[Any, Any], name: str, entry: _Entry) -> None:
    holder, key = (values, name) if entry.position is None else (values.setdefault(name, {}), entry.position)
    before = holder.get(key) if isinstance(holder, dict) else holder
    if before is not None and (not isinstance(holder, dict) or repr(before) != repr(entry.value)):
        raise InputError(
            f"the tiling gives {entry.name} twice, as {reprlib.repr(before)} and then{_on_line(entry)} as "
            f"{reprlib.repr(entry.value)}. If this log holds several launches, keep the lines of one."
        )
    holder[key] = entry.value


def _on_line(entry: _Entry) -> str:
    return f" on line {entry.line}" if entry.line else ""
