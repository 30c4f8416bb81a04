"""Finding a tiling struct among a library's structs by its name."""

from collections.abc import Mapping

from vizkit.cpp.reflection.types import Struct


def named(spelling: str, structs: Mapping[str, Struct]) -> dict[str, Struct]:
    """Those that the spelling could mean, given some `using namespace`."""
    words = [word for word in spelling.split() if word not in ("const", "struct", "class", "typename")]
    ending = "::" + "".join(words).removeprefix("::")
    return _each_once(
        {name: struct for name, struct in structs.items() if f"::{name}".replace(" ", "").endswith(ending)}
    )


def named_like_tiling(structs: Mapping[str, Struct]) -> dict[str, Struct]:
    """Those of plain numbers with Tiling in their names. One that is only a member of another comes last."""
    found = {
        name: struct
        for name, struct in reversed(list(structs.items()))
        if "tiling" in name.partition("<")[0].rpartition("::")[2].lower() and struct.only_numbers and struct.fields
    }
    parts = {part for struct in found.values() for part in struct.parts}
    return _each_once(dict(sorted(found.items(), key=lambda item: item[1].name in parts)))


def _each_once(structs: Mapping[str, Struct]) -> dict[str, Struct]:
    """Without the second names that aliases give."""
    names: dict[Struct, str] = {}
    for name, struct in structs.items():
        names.setdefault(struct, name)
    return {name: struct for struct, name in names.items()}
