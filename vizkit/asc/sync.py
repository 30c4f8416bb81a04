"""Ordering the pipes of one core, and the cores of one launch."""

from vizkit.asc.enums import CacheLine, DcciDst, HardEvent, PipeID, member
from vizkit.hardware.errors import InputError
from vizkit.sim.pointers import Pointer
from vizkit.sim.running import current


def set_flag(event: HardEvent, event_id: int = 0) -> None:
    """Raise a flag once all earlier work of the event's first pipe is complete."""
    current().flags.set(event._name_, event_id)


def wait_flag(event: HardEvent, event_id: int = 0) -> None:
    """Stall the event's second pipe until that flag is up."""
    current().flags.wait(event._name_, event_id)


def pipe_barrier(pipe: PipeID) -> None:
    """Earlier work on this pipe completes before later work on it starts. Only PIPE_ALL orders different pipes."""
    current().signal(("PipeBarrier", pipe._name_[5:]))


def sync_all(*workspaces: object, **options: object) -> None:
    """Wait until every block has got here. The software form's workspaces are accepted and left untouched."""
    current().sync_all()


def data_cache_clean_and_invalid(
    entire_type: CacheLine, dcci_dst: DcciDst | Pointer | None = None, dst: Pointer | None = None
) -> None:
    """`(entire_type, dst)` or `(entire_type, dcci_dst, dst)`: write back and drop the scalar unit's cached lines."""
    call, tensor = "data_cache_clean_and_invalid", dcci_dst if dst is None else dst
    if not isinstance(tensor, Pointer):
        raise InputError(f"{call} needs the tensor whose cache line it cleans, as its last argument.")
    entire = member(call, CacheLine, entire_type) == "ENTIRE_DATA_CACHE"
    current().signal(("DataCacheCleanAndInvalid", entire), (tensor.row, tensor.address))
