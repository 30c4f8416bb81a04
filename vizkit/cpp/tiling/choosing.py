"""Which of several structs a tiling is for. Where that matters and cannot be told, the launch is refused."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from vizkit.cpp.reflection.types import Struct
from vizkit.cpp.tiling.filling import Filled, fill, fits_exactly, merged
from vizkit.errors import InputError


class Fit(NamedTuple):
    struct: Struct
    filled: Filled
    misfits: int  # how many of the given names it lacks, and 1 for bytes that fit only with much padding


def best_fits(parameter: str, sources: Sequence[Any], structs: Sequence[Struct]) -> list[Fit]:
    """Those that suit the tiling best, in the order given. If none does, the error says why for each."""
    fits, errors = [], []
    for struct in structs:
        try:
            given = merged(sources, struct.field_names)
            filled = fill(parameter, given, struct)
        except InputError as error:
            is_named = len(structs) == 1 or struct.name in str(error)
            errors.append(str(error) if is_named else f"As {struct.name}: {error}")
            continue
        padded = not fits_exactly(filled.data, struct)
        fits.append(Fit(struct, filled, len(given.unknown) + padded))
    if not fits:
        raise InputError("\n".join(errors))
    fewest = min(fit.misfits for fit in fits)
    return [fit for fit in fits if fit.misfits == fewest]


def fill_one_of(parameter: str, sources: Sequence[Any], structs: Sequence[Struct]) -> Filled:
    """For a built kernel that may read its tiling as any of `structs`."""
    fits = best_fits(parameter, sources, structs)
    if len({fit.filled.data.rstrip(b"\0") for fit in fits}) > 1:
        raise InputError(
            f"The kernel may read {parameter} as {_either([fit.struct for fit in fits])}, which lay these values out "
            "differently. Give a field that only one of them has, or the struct's raw bytes."
        )
    chosen = min(fits, key=lambda fit: len(fit.filled.notes))
    if len(structs) == 1:
        return chosen.filled
    note = f"The kernel may read its tiling as {_either(structs)}. It was filled as {chosen.struct.name}."
    return chosen.filled._replace(notes=[*chosen.filled.notes, note])


def guess_unnamed(parameter: str, sources: Sequence[Any], choices: dict[str, Struct]) -> tuple[str, str]:
    """The struct to build GET_TILING_DATA with, and a note that says so. Named fields reach the kernel under any."""
    fits = best_fits(parameter, sources, list(choices.values()))
    advice = "Name it with REGISTER_TILING_DEFAULT, or with -D VIZKIT_TILING_STRUCT=Name (defines=)."
    given = merged(sources, fits[0].struct.field_names)
    if (given.raw is not None or given.words) and len({fit.struct.fields for fit in fits}) > 1:
        structs = _either([fit.struct for fit in fits])
        raise InputError(f"GET_TILING_DATA may read {structs}, and the bytes of {parameter} fit each. {advice}")
    name = next(name for name, struct in choices.items() if struct == fits[0].struct)
    return name, f"GET_TILING_DATA may read {_either(list(choices.values()))}. It was built to read {name}. {advice}"


def _either(structs: Sequence[Struct]) -> str:
    return " or ".join(struct.name for struct in structs)
