import pytest

from vizkit.errors import InputError
from vizkit.inputs.chip_text import chip, choose_chip, default_chip
from vizkit.machine.chips import PRESETS, Chip


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("Ascend910B3", ["910B3", "ascend910b3", "Ascend 910B3", " '910b3' "]),
        ("Ascend910B4-1", ["910B4-1"]),
        ("Ascend910B1", ["ASCEND910B", "Atlas A2", "a2a3", "DAV_2201", "dav-c220-vec", "arch32"]),
        ("Ascend910_9391", ["ascend910_93", "Atlas A3", "910C"]),
        ("Ascend950PR_9589", ["Ascend 950DT", "a5", "arch35", "ascend910_95"]),
        ("Ascend950PR_9599", ["Ascend910_9599"]),
        ("Ascend310P3", ["ascend310p", "dav-2002"]),
    ],
)
def test_names_as_people_type_them(name, spellings):
    assert {chip(spelling).name for spelling in spellings} == {name}


def test_every_preset_is_found_by_its_own_name():
    assert {name: chip(name) for name in PRESETS} == PRESETS


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("910B33", "Did you mean.*Ascend910B3"),
        ("Ascend910", "ambiguous"),
        ("Ascend310B4", "not simulated"),
        ("kirin9030", "not simulated"),
        ("Ascend950DT_9573", "give the cores"),
        (910, "a chip is a name"),
    ],
)
def test_a_miss_says_what_to_do(name, cause):
    with pytest.raises(InputError, match=cause):
        chip(name)


def test_default_chips():
    assert default_chip().name == "Ascend910B1"
    assert (default_chip("950").family, default_chip("950").cores) == ("950", 64)


def test_a_chosen_chip_says_once_that_it_was_modified():
    assert choose_chip(None, "950") == chip("950")
    chosen = choose_chip(choose_chip("910B3", "950", cores=4), ub="4KB")
    assert chosen == Chip(4, 4096, "A2", name="modified Ascend910B3", tiler_ub_bytes=4096)
