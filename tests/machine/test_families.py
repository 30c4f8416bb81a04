import pytest

from vizkit import asc
from vizkit.machine.chips import PRESETS
from vizkit.machine.description import ALL_PIPES, GM
from vizkit.machine.families import machine_of


@pytest.mark.parametrize(
    "chip", {chip.family: chip for chip in PRESETS.values()}.values(), ids=lambda chip: chip.family
)
def test_kernels_can_name_exactly_what_the_machine_declares(chip):
    machine = machine_of(chip.family, chip.ub_bytes)
    assert set(asc.PipeID.__members__) == {f"PIPE_{name}" for name in (*machine.pipe_names, ALL_PIPES)}
    assert set(asc.HardEvent.__members__) == {flag for kind in machine.core_kinds for flag in kind.flags}
    positions = {position.name for kind in machine.core_kinds for position in kind.positions}
    assert set(asc.TPosition.__members__) == positions - {"VEC"} | {GM}  # VEC is PTO's, and no TPosition


@pytest.mark.parametrize(
    ("source", "target", "flag"),
    [("GM", "VECIN", "MTE2_V"), ("VECOUT", "GM", "V_MTE3"), ("VECIN", "VECOUT", "MTE2_MTE3")],
)
def test_queue_flags_are_those_of_the_vendors_get_que_evt(source, target, flag):
    assert machine_of("A2", 1024).core_kind("vector").queue_flag(source, target) == flag
