"""A kernel's tiling struct: finding it, learning its layout from the compiler, and filling it."""

import ctypes
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vizkit.cpp.scanning import code_only
from vizkit.errors import InputError, nearest
from vizkit.inputs.text_files import read_text
from vizkit.inputs.tiling_text import GivenTiling, read_tiling, unmatched_notes
from vizkit.inputs.tiling_words import Words
from vizkit.inputs.value_text import whole_number
from vizkit.machine.dtypes import DTYPES
from vizkit.trace import Tiling

_WORD_BYTES, _BLOCK_BYTES = 8, 32  # hosts pad a struct to one or the other
_HOST_STRUCT = re.compile(r"\bBEGIN_TILING_DATA_DEF\s*\(\s*(\w+)\s*\).*?\bEND_TILING_DATA_DEF\b", re.DOTALL)
_DESCRIBE = ctypes.CFUNCTYPE(
    None, ctypes.c_char_p, ctypes.c_int64, ctypes.c_char_p, ctypes.c_int64, ctypes.c_char_p, ctypes.c_int64
)


class Filled(NamedTuple):
    data: bytes
    fields: dict[str, Any]
    notes: list[str]


def host_structs(headers: Sequence[Path], code: str, registered: Collection[str]) -> str:
    """The TILING_DATA_FIELD_DEF structs nearby that the kernel does not include. The vendor's build generates them."""
    texts = [
        code_only(re.sub(r"#\s*define\s+(\w+)[ \t]+(\d+)", r"constexpr int \1 = \2;", read_text(path)))
        for path in headers
    ]
    included = set(re.findall(r"\b(?:struct|class)\s+(\w+)\s*\{", code))
    found: dict[str, str] = {}
    for text in texts:
        for struct in _HOST_STRUCT.finditer(text):
            if struct[1] not in included:
                found.setdefault(struct[1], _with_lengths(struct[0], "\n".join([text, *texts])) + ";\n")

    # Once the operator's own are known, the rest are left out: those of other chips may hold types that we lack.
    wanted = [*registered, *re.findall(r"\w+", code)] if registered else list(found)
    ordered: dict[str, str] = {}

    def add(name: str) -> None:
        if declaration := found.pop(name, None):
            for inner in re.findall(r"_STRUCT\s*\(\s*(\w+)", declaration):
                add(inner)
            ordered[name] = declaration

    for name in wanted:
        add(name)
    return "".join(ordered.values())


def _with_lengths(struct: str, text: str) -> str:
    """Array lengths as numbers, since the kernel may define the same constants itself."""
    for _ in range(4):
        for length in re.findall(r"_ARR\s*\([^,]*,([^,]*),", struct):
            for name in re.findall(r"\b[A-Za-z_]\w*", length):
                if constant := re.search(rf"\bconst(?:expr)?\b[^;=]*\b{name}\s*=([^;]*);", text):
                    struct = re.sub(rf"\b{name}\b", f"({constant[1].strip()})", struct)
    return struct


def tiling_structs(
    code: str, structs: Mapping[str, list[str]], parameter_types: Sequence[str], registered: Collection[str]
) -> list[str]:
    """The structs that the kernel may read its tiling as, the likeliest first."""
    marked = re.findall(r"default_tiling\s*<\s*([\w:]+)", code) + re.findall(r"tiling_from\s*<\s*([\w:]+)", code)
    words = [
        word.rpartition("::")[2] for word in (*re.findall(r"[\w:]+", " ".join(parameter_types)), *marked, *registered)
    ]
    named = [name for word in words for name in structs if name.rpartition("::")[2] == word]
    guessed = [name for name in reversed(list(structs)) if re.search(r"Tiling(?:Data)?\w*$", name.rpartition("::")[2])]
    if "VIZKIT_TILING_STRUCT" in words or not named:
        named += sorted(guessed, key=lambda name: not re.search(rf"\b{name.rpartition('::')[2]}\s*[*&]", code))
    return list(dict.fromkeys(named))


def describer(structs: Mapping[str, list[str]]) -> str:
    """C++ that tells each field's offset and type."""
    lines = [
        f"{{ alignas({name}) static char bytes[sizeof({name})]; auto& probe = *({name}*)bytes; "
        + "".join(f'vizkit::describe(tell, "{name}", probe, "{path}", probe.{path}); ' for path in paths)
        + "}\n"
        for name, paths in structs.items()
    ]
    return f'extern "C" void vizkit_describe(vizkit::Describe tell) {{\n{"".join(lines)}}}\n'


def layouts(library: ctypes.CDLL) -> dict[str, np.dtype[Any]]:
    found: dict[str, dict[str, Any]] = {}

    def tell(struct: bytes, size: int, field: bytes, offset: int, dtype: bytes, count: int) -> None:
        layout = found.setdefault(struct.decode(), {"names": [], "formats": [], "offsets": [], "itemsize": size})
        item = np.float64 if dtype == b"float64" else DTYPES[dtype.decode()].numpy
        layout["names"].append(field.decode())
        layout["formats"].append((item, (count,)) if count else item)
        layout["offsets"].append(offset)

    library.vizkit_describe(_DESCRIBE(tell))
    return {name: np.dtype(layout) for name, layout in found.items()}  # type: ignore[call-overload]


def merged(sources: Sequence[Any], names: Sequence[str]) -> GivenTiling:
    """Each source is a struct's bytes or anything that `read_tiling` takes. Later ones override earlier ones."""
    whole = GivenTiling()
    for source in sources:
        if isinstance(source, np.ndarray):
            source = source.tobytes()
        if isinstance(source, Tiling):
            source = GivenTiling(dict(source.fields), {"key": source.key, "block_dim": source.block_dim})
        found = source if isinstance(source, GivenTiling) else read_tiling(source, names)
        if found.raw is not None or found.words:
            whole.raw, whole.words, whole.fields = found.raw, found.words, {}
        whole.fields |= found.fields
        whole.launch |= found.launch
        whole.unknown += found.unknown
    return whole


def fill(parameter: str, given: GivenTiling, candidates: Mapping[str, np.dtype[Any]]) -> Filled:
    """The likeliest of the candidate structs. Fields that were not given are 0, as in the host's fresh struct."""
    raw, notes = given.raw, []
    if given.words:
        bits = _word_bits(parameter, given.words, candidates)
        raw = given.words.packings()[bits]
        notes = [] if bits == 64 else [f"The tiling was read as int{bits} words."]
    if raw is not None:
        if not candidates:
            return Filled(raw, {}, notes)
        name = _sized_like(parameter, raw, candidates)
    elif given.fields:
        name = max(candidates, key=lambda name: len(given.fields.keys() & set(candidates[name].names or ())))
    else:
        raise InputError(f"{parameter} needs the tiling: a dict of fields, log lines or a .bin file (--tiling).")
    data = bytearray(raw or candidates[name].itemsize)
    record, names = np.frombuffer(data, candidates[name], 1).reshape(()), candidates[name].names or ()
    for field, value in given.fields.items():
        if field not in names:
            raise InputError(f"{name} has no field {field!r}. {nearest(field, names)}")
        _assign(record[field], value, f"{name}.{field}")
    notes += unmatched_notes(given, () if raw else names, "they are 0")
    return Filled(bytes(data), {field: record[field].tolist() for field in names}, notes)


def _word_bits(parameter: str, words: Words, candidates: Mapping[str, np.dtype[Any]]) -> int:
    """Unit tests print int64 words or int32 words. The width is the one at which they fill a struct."""
    packings, sizes = words.packings(), [layout.itemsize for layout in candidates.values()]
    exact = [bits for bits, data in packings.items() if any(_fills(data, size, _WORD_BYTES) for size in sizes)]
    padded = [
        bits
        for bits, data in packings.items()
        if any(_fills(data, size, _BLOCK_BYTES) and not any(data[size:]) for size in sizes)
    ]
    widths = (exact or padded) if candidates else list(packings)
    if not widths:
        raise InputError(f"{parameter} has {words.sizes()}, but {_sizes(candidates)}.")
    if len({packings[bits].rstrip(b"\0") for bits in widths}) > 1:
        raise InputError(f"{parameter} has {words.sizes()}. Say which, by writing int32: or int64: before them.")
    return widths[0]


def _sized_like(parameter: str, data: bytes, candidates: Mapping[str, np.dtype[Any]]) -> str:
    for padding in (_WORD_BYTES, _BLOCK_BYTES):
        for name, layout in candidates.items():
            if _fills(data, layout.itemsize, padding):
                return name
    raise InputError(f"{parameter} has {len(data):,} B, but {_sizes(candidates)}.")


def _fills(data: bytes, size: int, padding: int) -> bool:
    return size <= len(data) < size + padding


def _sizes(candidates: Mapping[str, np.dtype[Any]]) -> str:
    return ", ".join(f"{name} takes {layout.itemsize:,} B" for name, layout in candidates.items())


def _assign(field: np.ndarray, value: Any, what: str) -> None:
    """A value too wide for its field wraps, as it does when the host assigns it."""
    entries = value if isinstance(value, Mapping) else dict(enumerate(np.ravel(np.array(value, object))))
    if (count := max(entries, default=-1) + 1) > field.size or not (count or field.ndim):
        raise InputError(f"{what} holds {field.size} value{'s' * (field.size > 1)}, and was given {count}.")
    for at, entry in entries.items():
        if field.dtype.kind in "iu":
            dtype = DTYPES[field.dtype.name]
            field.flat[at] = dtype.from_bits(dtype.to_bits(whole_number(entry, what)))
        elif isinstance(entry, int | float | np.number | np.bool_):
            field.flat[at] = entry
        else:
            raise InputError(f"{what} must be a number, got {entry!r}.")
