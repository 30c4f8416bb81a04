"""One struct's bytes, from the tiling that the user gave."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from vizkit.cpp.reflection.types import Field, Struct
from vizkit.errors import InputError, nearest
from vizkit.inputs.tiling_text import GivenTiling, read_tiling, unmatched_notes
from vizkit.inputs.tiling_words import Words
from vizkit.inputs.value_text import whole_number
from vizkit.trace import Tiling

_WORD_BYTES, _BLOCK_BYTES = 8, 32  # hosts pad a struct to one or the other


class Filled(NamedTuple):
    data: bytes
    fields: dict[str, Any]
    notes: list[str]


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


def fill(parameter: str, given: GivenTiling, struct: Struct | None) -> Filled:
    """Fields that were not given are 0, as in the host's fresh struct. Bytes and words need no struct."""
    raw, notes = given.raw, []
    if given.words:
        bits = _word_bits(parameter, given.words, struct)
        raw = given.words.packings()[bits]
        notes = [] if bits == 64 else [f"The tiling was read as int{bits} words."]
    if raw is None and not (given.fields and struct):
        raise InputError(f"{parameter} needs the tiling: a dict of fields, log lines or a .bin file (--tiling).")
    if struct is None:
        return Filled(raw or b"", {}, notes)
    if raw is not None and not _fills(raw, struct, _BLOCK_BYTES):
        raise InputError(f"{parameter} has {len(raw):,} B, but {struct.name} takes {struct.size:,} B.")

    data, fields = bytearray(raw or struct.size), {field.name: field for field in struct.fields}
    written: list[tuple[Field, int]] = []
    for name, value in given.fields.items():
        if name not in fields:
            raise InputError(f"{struct.name} has no field {name!r}. {nearest(name, fields)}")
        _assign(data, fields[name], value, f"{struct.name}.{name}")
        written.append((fields[name], _held(fields[name], data)))
    for field, held in written:
        if _held(field, data) != held:
            others = " and ".join(other.name for other, _ in written if other != field and _overlap(field, other))
            raise InputError(f"In {struct.name}, {field.name} shares its bytes with {others}. Give only one of them.")

    # A union's other members are not missing.
    missing = [field for name, field in fields.items() if name not in given.fields]
    untouched = [field.name for field in missing if not any(_overlap(field, other) for other, _ in written)]
    notes += unmatched_notes(given, () if raw else untouched, "they are 0")
    return Filled(bytes(data), struct.read(data), notes)


def fits_exactly(data: bytes, struct: Struct) -> bool:
    return _fills(data, struct, _WORD_BYTES)


def _fills(data: bytes, struct: Struct, padding: int) -> bool:
    return struct.size <= len(data) < struct.size + padding


def _word_bits(parameter: str, words: Words, struct: Struct | None) -> int:
    """Unit tests print int64 words or int32 words. The width is the one at which they fill the struct."""
    packings = words.packings()
    widths = list(packings)
    if struct:
        exact = [bits for bits, data in packings.items() if fits_exactly(data, struct)]
        padded = [bits for bits, data in packings.items() if _fills(data, struct, _BLOCK_BYTES)]
        widths = exact or [bits for bits in padded if not any(packings[bits][struct.size :])]
        if not widths:
            raise InputError(f"{parameter} has {words.sizes()}, but {struct.name} takes {struct.size:,} B.")
    if len({packings[bits].rstrip(b"\0") for bits in widths}) != 1:
        raise InputError(f"{parameter} has {words.sizes()}. Say which, by writing int32: or int64: before them.")
    return widths[0]


def _held(field: Field, data: bytearray) -> int:
    """The field's bits, as one number."""
    bits = field.bits
    return (int.from_bytes(data[field.offset : (bits.stop + 7) // 8], "little") >> field.first_bit) % (1 << len(bits))


def _overlap(one: Field, other: Field) -> bool:
    return one.bits.start < other.bits.stop and other.bits.start < one.bits.stop


def _assign(data: bytearray, field: Field, value: Any, what: str) -> None:
    """A value too wide for its field wraps, as it does when the host assigns it."""
    size = field.numpy.itemsize
    for at, entry in _entries(value, field.shape, what):
        start = field.offset + at * size
        if field.numpy.kind in "iu" or field.bit_count:
            number = whole_number(int(bool(entry)) if field.dtype == "bool" else entry, what)
            _put_bits(data, start, field.first_bit, field.bit_count or 8 * size, number)
        elif isinstance(entry, int | float | np.number | np.bool_):
            data[start : start + size] = np.array(entry, field.numpy).tobytes()
        else:
            raise InputError(f"{what} must be a number, got {entry!r}.")


def _put_bits(data: bytearray, offset: int, first_bit: int, count: int, number: int) -> None:
    size, mask = (first_bit + count + 7) // 8, ((1 << count) - 1) << first_bit
    before = int.from_bytes(data[offset : offset + size], "little")
    data[offset : offset + size] = (before & ~mask | (number << first_bit) & mask).to_bytes(size, "little")


def _entries(value: Any, shape: tuple[int, ...], what: str) -> Iterator[tuple[int, Any]]:
    """Each number, with its index in the flattened array. As in C++, a nested list fills an array row by row."""
    room = math.prod(shape)
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if isinstance(value, Mapping):
        entries = dict(value)
    else:
        entries = dict(enumerate(value if isinstance(value, list | tuple | range) else [value]))
    by_rows = len(shape) > 1 and any(isinstance(row, list | tuple | np.ndarray) for row in entries.values())
    if not by_rows and not isinstance(value, Mapping):
        entries = dict(enumerate(np.ravel(np.array(list(entries.values()), object))))
    most, unit = (shape[0], "row") if by_rows else (room, "value")
    if (count := max(entries, default=-1) + 1) > most or not (count or shape):
        raise InputError(f"{what} holds {most} {unit}{'' if most == 1 else 's'}, and was given {count}.")
    for at, entry in entries.items():
        if by_rows:
            yield from (
                (at * room // most + inner, each) for inner, each in _entries(entry, shape[1:], f"{what}[{at}]")
            )
        else:
            yield at, entry
