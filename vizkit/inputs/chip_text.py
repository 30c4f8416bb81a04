"""The names that chips go by, and choosing one with other cores or another UB size."""

import re
from dataclasses import replace

from vizkit.errors import InputError, nearest
from vizkit.inputs.byte_text import parse_bytes
from vizkit.inputs.value_text import plain_text
from vizkit.machine.chips import FAMILIES, PRESETS, Chip


def _key(name: str) -> str:
    """A chip's name without what varies from one writer to the next."""
    return re.sub(r"^(?:ascend|atlas)|[\s_-]", "", plain_text(name))


# The part that stands for each family, and the names that give no more than that family.
_FAMILY_NAMES = {
    "Ascend910B1": "A2 910B a2a3 dav-2201 dav-c220 dav-c220-vec arch22 arch32",
    "Ascend910_9391": "A3 910_93 910C",
    "Ascend310P3": "310P dav-2002",
    "Ascend950PR_9589": "A5 950 950PR 950DT 910_95 dav-3510 arch35",
}
_BY_KEY = {_key(name): preset for name, preset in PRESETS.items()} | {
    _key(alias): PRESETS[name] for name, aliases in _FAMILY_NAMES.items() for alias in aliases.split()
}


def chip(name: str | Chip) -> Chip:
    """The preset for a name such as "Ascend910B3", "910b3" or "A2".

    A family's name gives that family's usual part, and the result's `name` says which.
    """
    if isinstance(name, Chip):
        return name
    if not isinstance(name, str):
        raise InputError(f"a chip is a name such as 'Ascend910B3' or a vizkit.Chip, got {name!r}")
    key = re.sub(r"^910(95..)$", r"950pr\1", _key(name))  # the 950's parts were first sold as 910_95xx
    if key in _BY_KEY:
        return _BY_KEY[key]
    if key == "910":
        raise InputError(
            f"the chip {name!r} is ambiguous: it names the first generation, which is not simulated, "
            "but A3 machines report it too. For one of those, say 'A3' or a part such as 'Ascend910_9391'."
        )
    if re.fullmatch(r"950(?:pr|dt)95..", key):
        raise InputError(
            f"{name!r} is a 950 part whose core count is not on record. Use the chip '950' and give the cores."
        )
    if re.fullmatch(r"310(?:b.?)?|910(?:a|pro.|premiuma)|kirin.*", key):
        raise InputError(f"the chip {name!r} is not simulated; the simulated families are {', '.join(FAMILIES)}")
    spelled_out = name if plain_text(name).startswith("ascend") else f"Ascend{name}"
    raise InputError(f"unknown chip {name!r}. {nearest(spelled_out, list(PRESETS))}")


def default_chip(family: str | None = None) -> Chip:
    """The chip that is used when none is given: the family's usual part, or Ascend910B1."""
    return chip("A2" if family is None else family)


def choose_chip(
    name: str | Chip | None, family: str | None = None, *, cores: int | None = None, ub: int | str | None = None
) -> Chip:
    """The named chip, or else the default one, with any other core count or UB size. Tilers are told that same size."""
    chosen = default_chip(family) if name is None else chip(name)
    if cores is None and ub is None:
        return chosen
    title = chosen.name if chosen.name == "custom" else f"modified {base_name(chosen)}"
    chosen = replace(chosen, name=title, cores=chosen.cores if cores is None else cores)
    return chosen if ub is None else replace(chosen, ub_bytes=parse_bytes(ub), tiler_ub_bytes=parse_bytes(ub))


def base_name(chosen: Chip) -> str:
    """The chip's name before its cores or UB were changed."""
    return chosen.name.removeprefix("modified ")
