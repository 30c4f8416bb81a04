"""The struct that a tiler wrote, and the value of each of its fields."""

import dataclasses
import functools
import math
import re
from pathlib import Path

import numpy as np

from vizkit.cpp.folders.process import Reply
from vizkit.cpp.folders.results import Place, Record, TilingField, place_in
from vizkit.cpp.reflection.debug_info import DebugInfo
from vizkit.cpp.reflection.types import Field, Struct

_MARKER = "tiling_struct_is"  # in host/core/contexts.h
_NUMPY_TYPES = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8")


def written_struct(program: Path, reply: Reply, data: bytes) -> tuple[Struct | None, tuple[TilingField, ...]]:
    """A field that lies past the size which the tiler set is left out, as the kernel does not get it."""
    places: dict[int, Place | None] = {}
    if plain := reply.last("plain_struct"):
        struct = _plain_struct(program, plain["name"], plain["size"])
    elif parts := reply.all("macro_struct"):
        described = [field for part in parts for field in part["fields"]]
        places = {field["offset"]: place_in(field) for field in described}
        size = sum(part["size"] for part in parts)
        struct = Struct(parts[0]["name"], size, _named_apart([_field(each) for each in described]), frozenset(), True)
    else:
        return None, ()
    return struct, tuple(
        TilingField(
            field.name,
            field.offset,
            field.dtype,
            math.prod(field.shape) if field.shape else None,
            field.read(data),
            places.get(field.offset),
        )
        for field in struct.fields
        if field.bits.stop <= 8 * len(data)
    )


def _field(record: Record) -> Field:
    shape = () if record["count"] < 0 else (record["count"],)
    if record["type"] in _NUMPY_TYPES:
        return Field(record["name"], np.dtype(record["type"]).name, record["offset"], shape)
    return Field(record["name"], "uint8", record["offset"], (*shape, int(record["type"][1:])))


def _named_apart(fields: list[Field]) -> tuple[Field, ...]:
    """A tiler may save several structs one after another."""
    by_name: dict[str, Field] = {}
    for field in fields:
        name = f"{field.name}@{field.offset}" if field.name in by_name else field.name
        by_name[name] = dataclasses.replace(field, name=name)
    return tuple(by_name.values())


@functools.lru_cache(maxsize=64)
def _plain_struct(program: Path, name: str, size: int) -> Struct:
    """The running program and the debug information spell template arguments differently, so the nearest is taken."""
    types = [function.template_arguments.get("T") for function in DebugInfo(program).functions(_MARKER)]
    structs = [struct for each in types if (struct := getattr(each, "struct", None)) and struct.size == size]
    name = name.replace("(anonymous namespace)::", "")
    exact = [struct for struct in structs if _without_suffixes(struct.name) == _without_suffixes(name)]
    alike = [struct for struct in structs if _own_name(struct.name) == _own_name(name)]
    return next(iter(exact or alike), Struct(name, size, (), frozenset(), False))


def _without_suffixes(name: str) -> str:
    return re.sub(r"(?<=\d)[ul]+\b| ", "", name)


def _own_name(name: str) -> str:
    return name.partition("<")[0].rpartition("::")[2]
