"""Instructions that read a special register, signal other cores, manage a pool or print."""

from dataclasses import replace

from vizkit.isa.control import mode_setter
from vizkit.isa.declaration import declare
from vizkit.isa.form import Form, Rules, Sync
from vizkit.isa.parts import Trait
from vizkit.machine.description import ALL_PIPES

FLAG_IDS = 16  # that each core has for signals between cores
ALL_CORES, ONE_PAIR = 0, 1  # the modes in which vector cores signal each other


def partners(mode: int, block: int, block_dim: int) -> range:
    """The blocks that must all set a flag before it is up for `block`."""
    first = block - block % 2
    return range(block_dim) if mode == ALL_CORES else range(first, min(first + 2, block_dim))


def _set_between_cores(rules: Rules, mode: int, pipe: str, flag_id: int) -> Form:
    if rules.family == "310P":
        rules.report("310P chips have no CrossCoreSetFlag; use IBSet and IBWait")
    if pipe in ("S", ALL_PIPES):
        rules.report(f"CrossCoreSetFlag cannot follow PIPE_{pipe}; name the pipe whose work the other cores need")
        pipe = "S"
    params = {"mode_id": mode, "pipe": f"PIPE_{pipe}", "flag_id": rules.fit("flag_id", flag_id, 4)}
    return Form(rules.name, "sync", pipe, params, sync=Sync("set", pipe, pipe))


def _wait_between_cores(rules: Rules, flag_id: int) -> Form:
    return Form(rules.name, "sync", "S", {"flag_id": rules.fit("flag_id", flag_id, 4)}, sync=Sync("wait", "S", "S"))


def _set_caption(form: Form) -> str:
    who = "every core" if form.params["mode_id"] == ALL_CORES else "both cores of its pair"
    return f"signals flag {form.params['flag_id']} to {who}, once the {form.pipe} pipe has finished its work so far."


def _init_pool(rules: Rules, address: int, nbytes: int) -> Form:
    if nbytes < 1:
        rules.report(f"InitBufPool needs at least one byte, and got {nbytes:,}")
    return Form(rules.name, "sync", "S", {"address": address, "len": nbytes})


def _dump(rules: Rules, desc: int, dump_size: int) -> Form:
    params = {"desc": desc, "dump_size": dump_size}
    return Form(rules.name, "sync", "S", params, sync=Sync("barrier", ALL_PIPES, ALL_PIPES))


_WITH_TRAITS = {
    Trait.READS_REGISTER: (
        mode_setter("GetAccVal", "reads the last ReduceSum's total", "reads the last sum from its register.", ()),
        mode_setter(
            "GetReduceMaxMinCount",
            "reads the last reduction's maximum or minimum, and its index",
            "reads the last maximum or minimum, and its index, from their register.",
            (),
        ),
    ),
    Trait.SIGNALS_CORES: (
        mode_setter("CrossCoreSetFlag", "tells other cores that a pipe got here", _set_caption, (), _set_between_cores),
        mode_setter(
            "CrossCoreWaitFlag",
            "waits until the cores have all set a flag",
            "waits until the cores have all signalled flag $flag_id.",
            (),
            _wait_between_cores,
        ),
    ),
    Trait.RELEASES_BUFFERS: (
        mode_setter("ResetPool", "frees a TBufPool's buffers", "ends a pool's buffers, so another can use its UB.", ()),
    ),
}
declare(
    *(replace(each, traits=(trait,)) for trait, instructions in _WITH_TRAITS.items() for each in instructions),
    mode_setter(
        "InitBufPool", "gives a TBufPool its UB", "gives a pool $len B of UB, from address $address.", (), _init_pool
    ),
    mode_setter("DumpTensor", "prints a tensor", "waits for every pipe, and prints $dump_size elements.", (), _dump),
)
