"""Numbering the tiles of a kernel that does not name them."""

from collections.abc import Sequence

import numpy as np

from vizkit.isa import Form, Trait, declared
from vizkit.machine.description import GM, Machine

_OTHER, _LOAD, _WORK, _STORE, _PREPARE = range(5)


def infer_tiles(
    machine: Machine, forms: Sequence[Form], form: np.ndarray, block: np.ndarray, tile: np.ndarray
) -> np.ndarray:
    """Fill in the tiles that are -1, in place.

    A tile starts with the first load after a store, or after any work where a block loads more often than it stores
    (a reduction). The waits just before that load are its own.
    """
    loading = {kind.scalar_pipe for kind in machine.core_kinds}
    loading |= {route.pipe for kind in machine.core_kinds for route in kind.routes if route.source == GM}
    roles = np.array([_role(each, loading) for each in forms], np.int8)[form]
    order = np.argsort(block, kind="stable")
    for events in np.split(order, np.flatnonzero(np.diff(block[order])) + 1):
        if events.size and tile[events].max() >= 0:
            tile[events] = np.maximum(tile[events], 0)  # the set-up before a block's first named tile
        elif events.size:
            tile[events] = _numbers(roles[events])
    return tile


def _role(form: Form, loading_pipes: set[str]) -> int:
    if declared(form).has(Trait.TAKES_FREE_SLOT) or (form.kind == "sync" and form.waits):
        return _PREPARE if form.pipe in loading_pipes else _OTHER
    return {"copy_in": _LOAD, "copy_out": _STORE, "vector": _WORK, "scalar": _WORK}.get(form.kind, _OTHER)


def _numbers(roles: np.ndarray) -> np.ndarray:
    stores = roles == _STORE
    after_store, after_work = _loads_after(roles, stores), _loads_after(roles, stores | (roles == _WORK))
    # Loads and work alternate within one tile too (cast x, load y), so only many rounds to a store are tiles.
    loads = after_work if after_work.size + 1 > 3 * (after_store.size + 1) or not after_store.size else after_store
    settled = np.flatnonzero(roles != _PREPARE)
    starts = np.zeros(roles.size, np.int32)
    starts[settled[np.searchsorted(settled, loads) - 1] + 1] = 1
    return np.cumsum(starts)


def _loads_after(roles: np.ndarray, enders: np.ndarray) -> np.ndarray:
    """The loads that follow one of the `enders` with no load between, leaving out the block's first."""
    events = np.flatnonzero(enders | (roles == _LOAD))
    is_load = roles[events] == _LOAD
    return events[1:][is_load[1:] & ~is_load[:-1] & (np.cumsum(is_load)[1:] > 1)]
