import dataclasses
import json

import numpy as np
import pytest

from vizkit.errors import InputError
from vizkit.inputs.chip_text import chip
from vizkit.machine.chips import PRESETS, Chip


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("Ascend910B1", ("A2", 48, 1850, 196608, 196352)),
        ("Ascend910B4-1", ("A2", 40, 1500, 196608, 196352)),
        ("Ascend910_9372", ("A3", 40, 1800, 196608, 196352)),
        ("Ascend310P3", ("310P", 8, 1060, 262144, 262144)),
        ("Ascend950PR_9599", ("950", 72, 1800, 253952, 253952)),
    ],
)
def test_presets_hold_the_vendors_figures(name, facts):
    preset = PRESETS[name]
    assert (preset.family, preset.cores, preset.clock_mhz, preset.ub_bytes, preset.tiler_ub_bytes) == facts


def test_a_custom_chip_tells_tilers_its_whole_ub_and_survives_json():
    custom = Chip(np.int64(4), 4096, "a5")
    assert (custom.cores, custom.ub_bytes, custom.tiler_ub_bytes, custom.family) == (4, 4096, 4096, "950")
    assert Chip(**json.loads(json.dumps(dataclasses.asdict(custom)))) == chip(custom)


@pytest.mark.parametrize(
    "fields", [{"cores": 0}, {"cores": 2.5}, {"ub_bytes": 0}, {"ub_bytes": 2**20 + 1}, {"family": "B"}]
)
def test_an_impossible_chip_is_refused(fields):
    with pytest.raises(InputError, match=next(iter(fields))):
        Chip(**fields)
