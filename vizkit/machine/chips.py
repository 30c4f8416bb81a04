"""The chips that can be simulated, and the names they go by."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from types import MappingProxyType

from vizkit.errors import InputError, nearest
from vizkit.inputs.value_text import parse_bytes, plain_text, whole_number

FAMILIES = ("A2", "A3", "310P", "950")
MAX_CORES = 65_535
MAX_UB_BYTES = 2**20  # four times any real chip's. What a wild count costs to run grows with it.


@dataclass(frozen=True)
class Chip:
    """A chip's vector side: `cores` vector cores, each with `ub_bytes` of Unified Buffer.

    `family` decides which dtypes each instruction takes; None leaves that to the operator. `tiler_ub_bytes` is the UB
    size that tilers are told, `ub_bytes` unless given: the vendor's library holds a little back.
    """

    cores: int = 48
    ub_bytes: int = 196_608
    family: str | None = None
    _: KW_ONLY
    name: str = "custom"
    tiler_ub_bytes: int = None  # type: ignore[assignment]  # an int once constructed
    clock_mhz: int = 1800

    def __post_init__(self) -> None:
        told = self.ub_bytes if self.tiler_ub_bytes is None else self.tiler_ub_bytes
        for field, value, limit in (
            ("cores", whole_number(self.cores, "cores"), MAX_CORES),
            ("ub_bytes", parse_bytes(self.ub_bytes), MAX_UB_BYTES),
            ("tiler_ub_bytes", parse_bytes(told), MAX_UB_BYTES),
            ("clock_mhz", whole_number(self.clock_mhz, "clock_mhz"), 100_000),
        ):
            if not 1 <= value <= limit:
                raise InputError(f"a chip's {field} must be from 1 to {limit:,}, got {value:,}")
            object.__setattr__(self, field, value)
        if not isinstance(self.name, str):
            raise InputError(f"a chip's name must be text, got {self.name!r}")
        if self.family is not None:
            object.__setattr__(self, "family", _family(self.family))


def _key(name: str) -> str:
    """A chip's name without what varies from one writer to the next."""
    return re.sub(r"^(?:ascend|atlas)|[\s_-]", "", plain_text(name))


def _family(typed: object) -> str:
    key = _key(str(typed)).upper()
    family = "950" if key == "A5" else key
    if family not in FAMILIES:
        raise InputError(f"unknown chip family {typed!r}; the families are {', '.join(FAMILIES)}")
    return family


# Family: the UB bytes that a kernel may use, and those that a tiler is told. The 950 reserves 8 KB of its 256.
_UB_BYTES = {"A2": (196_608, 196_352), "A3": (196_608, 196_352), "310P": (262_144, 262_144), "950": (253_952, 253_952)}

# Family, parts, vector cores, MHz.
_PARTS = (
    ("A2", "910B1", 48, 1850),
    ("A2", "910B2 910B2C", 48, 1800),
    ("A2", "910B3", 40, 1800),
    ("A2", "910B4 910B4-1", 40, 1500),
    ("A3", "910_9391 910_9392", 48, 1850),
    ("A3", "910_9381 910_9382", 48, 1800),
    ("A3", "910_9372", 40, 1800),
    ("A3", "910_9362 910_9363", 40, 1500),
    ("310P", "310P1", 10, 1060),
    ("310P", "310P3", 8, 1060),
    ("950", "950PR_9579 950PR_957b", 56, 1650),
    ("950", "950PR_9589 950PR_958b", 64, 1650),
    ("950", "950PR_9599", 72, 1800),
)

PRESETS: Mapping[str, Chip] = MappingProxyType(
    {
        f"Ascend{part}": Chip(
            cores,
            _UB_BYTES[family][0],
            family,
            name=f"Ascend{part}",
            tiler_ub_bytes=_UB_BYTES[family][1],
            clock_mhz=clock_mhz,
        )
        for family, parts, cores, clock_mhz in _PARTS
        for part in parts.split()
    }
)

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
    return chip("A2" if family is None else _family(family))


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
