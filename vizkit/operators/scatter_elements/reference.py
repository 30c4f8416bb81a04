"""What scatter_elements computes, in NumPy."""

from collections.abc import Callable, Iterator

import numpy as np

# min and max are comparisons: unlike np.minimum, they let the next update replace a NaN.
_COMBINE: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "none": lambda held, update: update,
    "add": np.add,
    "mul": np.multiply,
    "min": lambda held, update: np.where(held < update, held, update),
    "max": lambda held, update: np.where(held > update, held, update),
    "mean": np.add,
}


def scatter_elements(
    var: np.ndarray,
    indices: np.ndarray,
    updates: np.ndarray,
    axis: int = 0,
    reduction: str = "none",
    include_self: bool = True,
    wrap_negative: bool = False,
) -> np.ndarray:
    """A copy of var with each update combined, in order, into the slot that its index names along `axis`.

    Indices out of range are ignored. 16-bit floats are reduced in float32 and rounded once. Integers wrap, and their
    mean rounds down.
    """
    length = var.shape[axis]
    indices = indices.astype(np.int64)
    if wrap_negative:
        indices[indices < 0] += length
    valid = np.nonzero((indices >= 0) & (indices < length))
    target = list(valid)
    target[axis] = indices[valid]
    slots, owner, counts = np.unique(np.ravel_multi_index(target, var.shape), return_inverse=True, return_counts=True)

    result = var.flatten()
    working = np.dtype(np.float32) if reduction != "none" and var.itemsize == 2 else var.dtype
    with np.errstate(all="ignore"):  # infinities and NaNs are results like any other
        held, terms = result[slots].astype(working), updates[valid].astype(working)
        for turn, hits in enumerate(_turns(owner, counts)):
            combine = _COMBINE[reduction if turn or include_self else "none"]
            held[owner[hits]] = combine(held[owner[hits]], terms[hits])
        if reduction == "mean":
            divisors = counts + include_self
            if working.kind == "f":
                held /= divisors.astype(working)
            else:
                held = held // (divisors.astype(working) if working.kind == "u" else divisors)
        result[slots] = held.astype(var.dtype)
    return result.reshape(var.shape)


def _turns(owner: np.ndarray, counts: np.ndarray) -> Iterator[np.ndarray]:
    """Every slot's first update, then every slot's second, and so on. No turn names a slot twice."""
    by_slot = np.argsort(owner, kind="stable")
    ends = np.cumsum(counts)
    cursors = ends - counts
    while cursors.size:
        yield by_slot[cursors]
        more = cursors + 1 < ends
        cursors, ends = cursors[more] + 1, ends[more]
