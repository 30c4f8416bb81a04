"""No output passes its stated size, whatever the trace."""

import base64
import json

import numpy as np
import pytest

import vizkit
from tests.views import kernels
from vizkit import asc
from vizkit.analysis.output_sizes import CELL_BYTES, MOST_TEXT
from vizkit.views import bundle
from vizkit.views.charts import elements, memory, time
from vizkit.views.poster import HEIGHT, WIDTH
from vizkit.views.scene import Budget, build_scene


def noise(length, seed=0):
    """Text that does not compress."""
    return base64.b64encode(np.random.default_rng(seed).bytes(length)).decode()[:length]


@asc.jit
def _hoard(count, name_len):
    """Many buffers with long names, each overrun by a call of its own size."""
    pipe = asc.TPipe()
    for at in range(count):
        buffer = asc.TBuf(asc.TPosition.VECCALC, name=noise(name_len, at))
        pipe.init_buffer(buffer, 32)
        with asc.tile(label=noise(name_len, at)):
            asc.duplicate(buffer.get(asc.float32), 1.0, 9 + at % 50)


def hoard(count=40, name_len=400):
    return vizkit.launch(_hoard, {"count": count, "name_len": name_len})


@pytest.fixture(scope="module")
def wordy():
    trace = hoard(count=4, name_len=1_500_000)
    trace.recording.title = noise(CELL_BYTES)
    trace.recording.notes = (noise(10_000),) * 1000
    trace.recording.files = dict.fromkeys(trace.recording.files, (noise(100_000) + "\n") * 100)
    return trace


def test_the_largest_scene_fits_a_cell_beside_the_code_and_two_posters():
    poster = WIDTH * HEIGHT // 3  # a byte for each channel of each 3 x 3 spot, were none to compress
    assert (Budget().packed_bytes + 2 * poster) * 4 / 3 + 2 * len(bundle.element_script()) < CELL_BYTES


def test_a_scene_shrinks_until_it_fits_and_says_what_it_dropped():
    recording = hoard().recording
    whole, small = (build_scene(recording, budget=budget) for budget in (None, Budget(packed_bytes=12_000)))
    assert len(small.packed) <= 12_000 < len(whole.packed)
    dropped = len(whole.sections["findings"]["list"]) - len(small.sections["findings"]["list"])
    assert f"{dropped} more findings did not fit" in " ".join(small.sections["summary"]["notices"])
    assert small.sections["memories"]["blocks"][0]["memories"][0]["allSlots"] == 40


def test_a_scene_that_can_never_fit_is_refused():
    with pytest.raises(vizkit.InputError, match="room for 100"):
        build_scene(kernels.reverse().recording, budget=Budget(packed_bytes=100))


def test_long_text_swells_no_output(wordy):
    comparison = vizkit.compare(wordy, hoard(count=1))
    outputs = [json.dumps(wordy._repr_mimebundle_()), wordy.show().page(), wordy.widget()._scene]
    outputs += [repr(comparison), comparison._repr_html_(), wordy.charts.ub().to_json()]
    assert max(map(len, outputs)) < 3 * MOST_TEXT


def test_charts_of_many_blocks_or_buffers_show_some_and_say_so(monkeypatch):
    monkeypatch.setattr(memory, "_MOST_ROWS", 3)
    monkeypatch.setattr(time, "_MOST_BLOCKS", 4)
    monkeypatch.setattr(elements, "_MOST_BANDS", 4)
    charts = kernels.double(blocks=8).charts
    ub, load, owners = charts.ub(), charts.load(), charts.elements()
    assert len(ub.data[0].y) == 3
    assert "the first 3 of 4 slots" in ub.layout.title.text
    assert list(load.data[0].x) == [0, 2, 4, 6]
    assert "one block in 2" in load.layout.title.text
    assert len(owners.data[0].colorscale) == 2 * (4 + 2)
    assert "a colour stands for 2 blocks" in owners.layout.title.text
