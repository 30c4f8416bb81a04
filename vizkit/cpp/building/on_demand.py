"""Declares the names that are not modelled, but only those that a kernel uses.

The types and constants come from device/vizkit/on_demand/, and the calls from isa/refused.py. A name that the kernel
declares itself is left to it. A catch-all for that name, or for a modelled one, is added only once the compiler has
found no call that fits, so it never takes another's calls.
"""

import fnmatch
import functools
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from vizkit.cpp.building import refusals
from vizkit.cpp.source.declared_names import declared_names, type_name
from vizkit.cpp.source.tokens import declarations, tokenize
from vizkit.cpp.source.unit import DEVICE_HEADERS, LINE_MARKER, Unit
from vizkit.isa.refused import METHODS, refused_in_cpp

_FOLDER = str(DEVICE_HEADERS / "vizkit" / "on_demand")
_WORD = re.compile(r"[A-Za-z_]\w*")
_QUALIFIED = re.compile(r"\b(?:AscendC|matmul|Std|Reg|MicroAPI|Simt)\s*::\s*(?=(\w+))")
_CLASS = re.compile(r"\b(?:struct|class) (\w+)[^;{()=,>]*\{")
_LIBRARY = "AscendC::"


class _Entry(NamedTuple):
    namespace: str
    names: tuple[str, ...]
    text: str


class _Modelled(NamedTuple):
    names: frozenset[tuple[str, str]]  # with their namespaces
    methods: dict[str, frozenset[str]]  # by class


class OnDemand:
    def __init__(self, unit: Unit) -> None:
        self._text = text = unit.text
        listed = unit.spans_under(_FOLDER)
        self._start, self._end = (listed[0][0], listed[-1][1]) if listed else (0, 0)
        ours = unit.spans_under(str(DEVICE_HEADERS))
        self._modelled = _modelled("".join(text[start:end] for start, end in ours if end <= self._start))
        self._entries = _entries("".join(text[start:end] for start, end in listed))

        later = sorted(span for span in (*unit.users_spans, *ours) if span[0] >= self._end)
        code = "".join(text[start:end] for start, end in later)
        self._tokens = tokenize(code)
        self._words = set(_WORD.findall(code + text[later[-1][1] if later else 0 :]))  # the driver names an instance
        self._words |= {"Reg"} if "MicroAPI" in self._words else set()
        own = {name for each in declarations(self._tokens) for name in declared_names(each)}
        self._own = own - set(_QUALIFIED.findall(code))

    def unit(self, lacking: Collection[str] = ()) -> Unit:
        """`lacking` has the names for which the compiler found no declaration that fits."""
        if not self._end:
            return Unit(self._text)
        wanted = self._words - self._own.difference(lacking)
        blocks = [(each.namespace, each.text) for each in self._needed_entries(wanted)]
        calls = self._calls(wanted, lacking)
        methods = {name for names in METHODS.values() for name in names} & self._words
        uses = refusals.uses_of({*(name for _, name in calls), *methods, *lacking}, self._tokens)
        for namespace, name in calls:
            if (_LIBRARY, name) in calls and namespace.startswith(_LIBRARY) and namespace != _LIBRARY:
                blocks.append((namespace, f"using {_LIBRARY}{name};"))  # two catch-alls would be ambiguous
            elif name in uses or (name in lacking and namespace):
                what, is_modelled = namespace.removeprefix(_LIBRARY) + name, (namespace, name) in self._modelled.names
                blocks += [(namespace, each) for each in refusals.overloads(name, what, uses[name], is_modelled=is_modelled)]
            elif namespace.startswith(_LIBRARY) and (_LIBRARY, name) in calls:
                calls.remove((_LIBRARY, name))
        return Unit("")
