import numpy as np
import pytest

import vizkit
from tests.kernels import gm, trace_scale, ub
from vizkit import asc, catalog


def test_elements_shows_each_blocks_share_and_the_overlap():
    owner, times = (np.array(each.z).ravel() for each in trace_scale(1000, 4, 256).charts.elements().data)
    np.testing.assert_array_equal(owner, np.arange(1000) // 256)
    assert set(times) == {1}

    def overlapping(x):
        asc.data_copy(ub(0, 16), gm(x)[8 * asc.get_block_idx() :], 16)

    figure = vizkit.launch(overlapping, {"x": vizkit.TensorSpec(32, "float32")}, block_dim=2).charts.elements("x")
    assert [np.array(each.z).ravel()[::8].tolist() for each in figure.data] == [[0, 2, 1, -1], [1, 2, 1, 0]]


def test_traffic_counts_re_reads():
    def twice(x):
        for _ in range(2):
            asc.data_copy(ub(0, 16), gm(x), 16)

    needed, read, _ = vizkit.launch(twice, {"x": vizkit.TensorSpec(32, "float32")}).charts.traffic().data
    assert (list(needed.x), list(read.x)) == ([64], [128])


def test_the_ub_map_has_each_slot_at_its_address():
    reserved, touched = trace_scale().charts.ub(-1).data
    assert list(reserved.base) == list(touched.base) == [0, 384, 768, 1152]


def test_time_charts_follow_the_timeline_and_say_estimate():
    trace = trace_scale()
    estimate, gantt, load = vizkit.timeline(trace), trace.charts.pipes(3), trace.charts.load()
    stores = [event.index for event in trace.events if event.kind == "copy_out" and event.block == 3]
    np.testing.assert_allclose(gantt.data[3].base, estimate.start[stores], atol=0.5)
    assert load.data[3].y[3] == estimate.busy[3]["MTE3"] >= sum(gantt.data[3].x)
    assert all("estimate" in figure.layout.title.text.lower() for figure in (gantt, load))


@pytest.mark.parametrize("name", catalog.ports())
def test_every_chart_draws_for_every_operator(name):
    example = catalog.ports()[name].examples[-1]
    charts = vizkit.run(name, chip=example.chip, **example.arguments).charts
    assert all(chart().data for chart in (charts.elements, charts.ub, charts.traffic, charts.pipes, charts.load))


def test_names_stay_text():
    name = "<a href='x'>$%{x}"

    def kernel(**tensors):
        asc.data_copy(ub(0, 8, name=name), gm(tensors[name]), 8)

    charts = vizkit.launch(kernel, {name: vizkit.TensorSpec(8, "float32")}).charts
    for figure in (charts.elements(), charts.ub(), charts.traffic()):
        drawn = str(figure.to_dict())
        assert "&lt;a href" in drawn
        assert "<a href" not in drawn
