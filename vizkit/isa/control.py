"""Instructions that move no data through a pipe: flags, barriers, queue calls, modes and scalar access."""

from typing import Any

from vizkit.isa.form import Form, Operand, Rules, Sync, defines
from vizkit.isa.layout import NOTHING
from vizkit.machine.description import ALL_PIPES, flag_pipes
from vizkit.machine.dtypes import uint8

FLAG_IDS = 8
_SLOT = (Operand("slot", "none", uint8, NOTHING, alignment=1),)


def _signal(action: Any, flag: str) -> tuple[str, Sync]:
    """A set is queued on the flag's first pipe, and a wait stalls its second."""
    source, target = flag_pipes(flag)
    return source if action == "set" else target, Sync(action, source, target)


@defines("SetFlag", "WaitFlag")
def _flag(rules: Rules, flag: str, event_id: int) -> Form:
    rules.fit("event_id", event_id, 3)
    pipe, sync = _signal("set" if rules.name == "SetFlag" else "wait", flag)
    return Form(rules.name, "sync", pipe, {"flag": flag, "event_id": event_id}, sync=sync)


@defines("PipeBarrier")
def _barrier(rules: Rules, pipe: str) -> Form:
    if pipe == "S":
        rules.report("PipeBarrier<PIPE_S> is not allowed: the scalar unit orders its own work")
    params = {"pipe": f"PIPE_{pipe}"}
    return Form("PipeBarrier", "sync", "S" if pipe == ALL_PIPES else pipe, params, sync=Sync("barrier", pipe, pipe))


@defines("SyncAll")
def _sync_all(rules: Rules, used_cores: int | None = None) -> Form:
    """The software form has `used_cores`, and joins only that many blocks, from block 0 on."""
    if used_cores is None and rules.family == "310P":
        rules.report("310P chips have only the software form, SyncAll(gmWorkspace, ubWorkspace)")
    params = {} if used_cores is None else {"used_cores": used_cores}
    return Form("SyncAll", "sync", "S", params, sync=Sync("sync_all", ALL_PIPES, ALL_PIPES))


@defines("AllocTensor", "EnQue", "DeQue", "FreeTensor", "FreeAllEvent", "InitSlot", "AwaitFreed")
def _queue_call(rules: Rules, flag: str | None = None, event_id: int | None = None) -> Form:
    """Without a flag it is bookkeeping alone: a slot's first use, or a call that failed."""
    if flag is None:
        return Form(rules.name, "queue", "S", operands=_SLOT)
    pipe, sync = _signal("set" if rules.name in ("EnQue", "FreeTensor", "InitSlot") else "wait", flag)
    return Form(rules.name, "queue", pipe, {"flag": flag, "event_id": event_id}, _SLOT, sync=sync)


@defines("InitBuffer")
def _init_buffer(rules: Rules, slots: int, nbytes: int) -> Form:
    if slots < 1 or nbytes < 1:
        rules.report(f"InitBuffer needs at least one slot of at least one byte, and got {slots} of {nbytes:,} bytes")
    return Form("InitBuffer", "queue", "S", {"num": slots, "len": nbytes}, _SLOT)


@defines("Reset", "Destroy")
def _end_of_pipe(rules: Rules, waits_for_all: bool = True) -> Form:
    return Form(rules.name, "sync", "S", sync=Sync("barrier", ALL_PIPES, ALL_PIPES) if waits_for_all else None)


@defines(
    *("SetMaskCount", "SetMaskNorm", "ResetMask", "SetVectorMask", "SetDeqScale", "SetAtomicNone", "InitSocState"),
    "Stop",  # where a C++ kernel failed with no other event to blame
    "UseUnset",  # where one used an unset variable, likewise
)
def _mode(rules: Rules, *settings: tuple[str, Any]) -> Form:
    """The mode itself is part of the call of each later instruction that it affects."""
    return Form(rules.name, "sync", "S", dict(settings))


@defines("DataCacheCleanAndInvalid")
def _clean_cache(rules: Rules, entire: bool, of_ub: bool = False) -> Form:
    """Writes back and drops the scalar unit's 64-byte cache line at its operand, or the entire cache."""
    params = {"entire": entire} | ({"of_ub": True} if of_ub else {})
    return Form(rules.name, "sync", "S", params, (Operand("dst", "none", uint8, NOTHING, alignment=1),))


@defines("GetValue", "SetValue")
def _scalar_run(rules: Rules) -> Form:
    """A run of scalar accesses, named SetValue if any of them writes. The trace lists them as hits."""
    return Form(rules.name, "scalar", "S")
