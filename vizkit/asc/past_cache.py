"""Scalar accesses to GM that do not go through the scalar unit's cache."""

from typing import Any

from vizkit.errors import InputError
from vizkit.isa import INSTRUCTIONS
from vizkit.sim.pointers import GlobalAddress
from vizkit.sim.running import current


def read_gm_by_pass_dcache(addr: GlobalAddress) -> Any:
    """The integer that GM holds now, whatever the cache has."""
    _check("ReadGmByPassDCache", addr)
    with current().run_of_its_own("ReadGmByPassDCache"):
        return current().get_value(addr, 0)


def write_gm_by_pass_dcache(addr: GlobalAddress, value: Any) -> None:
    """Store one integer, and not the rest of its cache line."""
    _check("WriteGmByPassDCache", addr)
    with current().run_of_its_own("WriteGmByPassDCache"):
        current().set_value(addr, 0, value)


def _check(name: str, addr: object) -> None:
    if not isinstance(addr, GlobalAddress):
        raise InputError(f"{name} needs an address in GM, such as tensor.get_phy_addr(k), not a {type(addr).__name__}.")
    family = current().recorder.family
    if addr.dtype.name not in INSTRUCTIONS[name].dtypes.on(family):
        raise InputError(f"The {family}'s {name} does not take {addr.dtype}. It moves integers, and the 310P lacks it.")
