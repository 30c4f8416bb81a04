import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vizkit
from tests.kernels import gm, trace_body, ub
from vizkit import Chip, TensorSpec, asc, catalog
from vizkit.analysis import words


def test_segsum_depends_on_the_run_between_column_and_row():
    for chip in (Chip(2, 2048), Chip(2, 448)):  # keys 1001 and 1000
        trace = vizkit.run("segsum", x=TensorSpec((1, 3, 10), "float32"), chip=chip)
        for row, column in ((9, 0), (9, 8), (5, 2), (4, 4), (2, 9)):
            wanted = [(0, 1, at) for at in range(column + 1, row + 1)]
            assert trace.why("y", (0, 1, row, column)).inputs.get("x", []) == wanted
        assert trace.reaches("x", (0, 2, 3)) == {
            "y": [(0, 2, row, column) for row in range(3, 10) for column in range(3)]
        }


@pytest.mark.parametrize("example", catalog.ports()["interleave_rope"].examples, ids=lambda example: example.name)
def test_rope_depends_on_one_pair_one_cosine_and_one_sine(example):
    trace = vizkit.run("interleave_rope", chip=example.chip, **example.arguments)
    batch, head, position = (length - 1 for length in trace.inputs["x"].shape[:3])
    table = [(batch, 0, trace.inputs["cos"].shape[2] - 1, 37)]
    pair = [(batch, head, position, 10), (batch, head, position, 11)]
    assert trace.why("y", (-1, -1, -1, 37)).inputs == {"x": pair, "cos": table, "sin": table}
    assert trace.reaches("x", pair[0]) == {"y": [(batch, head, position, 5), (batch, head, position, 37)]}


@pytest.mark.parametrize("reduction", ["none", "add", "max", "mean"])
@pytest.mark.parametrize("options", [{}, {"granule": 32, "chip": Chip(2, 512, tiler_ub_bytes=64)}])
def test_scatter_elements_depends_on_the_updates_whose_index_names_it(reduction, options):
    indices = np.array([[1, 3], [0, 3], [1, 2]], np.int32)
    tensors = {"var": TensorSpec((4, 2), "float16"), "indices": indices, "updates": TensorSpec((3, 2), "float16")}
    trace = vizkit.run("scatter_elements", **tensors, axis=0, reduction=reduction, **options)
    why, hits = trace.why("var", (3, 1)), [(0, 1), (1, 1)]
    assert why.inputs == ({"updates": hits[1:]} if reduction == "none" else {"var": [(3, 1)], "updates": hits})
    assert why.steering == {"indices": why.inputs["updates"]}
    assert trace.why("var", (2, 0)).inputs == {"var": [(2, 0)]}


def test_the_paged_cache_names_the_token_and_its_slot():
    slots = np.array([5, -1, 0], np.int32)
    cache = TensorSpec((2, 4, 1, 16), "float16")
    trace = vizkit.run("scatter_pa_cache", key=TensorSpec((3, 1, 16), "float16"), key_cache=cache, slot_mapping=slots)
    why = trace.why("key_cache", (1, 1, 0, 7))
    assert (why.inputs, why.steering) == ({"key": [(0, 0, 7)]}, {"slot_mapping": [(0,)]})
    assert "steered by slot_mapping[0] = 5" in str(why)
    assert [step.value for step in why.steps if not step.steers] == [float(trace.inputs["key"][0, 0, 7])] * 2
    assert trace.reaches("key", (1, 0, 0)) == {}
    assert trace.reaches("slot_mapping", 2) == {"key_cache": [(0, 0, 0, at) for at in range(16)]}
    assert "Nothing wrote it" in str(trace.why("key_cache", (0, 1, 0, 0)))


def test_tgather_names_the_source_and_the_index():
    indices = np.array([[9, 0, 9, 1, 2, 3, 4, 5]], np.int32)
    why = vizkit.run("tgather", src=TensorSpec((2, 8), "float32"), indices=indices).why("dst", (0, 2))
    assert (why.inputs, why.steering) == ({"src": [(1, 1)]}, {"indices": [(0, 2)]})
    comb = vizkit.run("tgather", src=TensorSpec((2, 8), "float32"), pattern="P1010")
    assert comb.why("dst", (0, 5)).inputs == {"src": [(1, 3)]}
    assert "that nothing wrote" in str(comb.why("dst", (1, 0)))


def test_a_scalar_that_passes_through_math_is_still_followed():
    def body(x, y):
        tile, total = ub(0, 16), ub(64, 8)
        asc.data_copy(tile, x, 16)
        asc.reduce_sum(total, tile, ub(128, 8), 4)
        asc.muls(tile, tile, 1 / math.sqrt(total.get_value(0)), 16)
        asc.data_copy(y, tile, 16)

    assert trace_body(body, 16).why("y", 9).inputs == {"x": [(0,), (1,), (2,), (3,), (9,)]}


OFFSET, COUNT = st.integers(0, 8).map(lambda blocks: 8 * blocks), st.integers(1, 130)
STEPS = st.lists(
    st.tuples(st.sampled_from(["add", "strided", "comb", "scalar", "sum", "copy"]), OFFSET, OFFSET, OFFSET, COUNT),
    min_size=1,
    max_size=6,
)


def random_kernel(x, y, steps):
    tile, scratch = ub(0, 256), ub(1024, 64)
    asc.data_copy(tile, gm(x), 256)
    for kind, dst, first, second, count in steps:
        if kind == "add":
            asc.add(tile[dst:], tile[first:], tile[second:], count)
        elif kind == "strided":
            asc.sub(
                tile[dst:],
                tile[first:],
                tile[second:],
                [count * 0x0101010101 | 1, 0],
                2,
                asc.BinaryRepeatParams(1, 2, 0, 4, 1, 8),
            )
        elif kind == "comb":
            asc.gather_mask(tile[dst:], tile[first:], 1 + count % 6, True, count, asc.GatherMaskParams(1, 1, 8, 0))
        elif kind == "scalar":
            asc.adds(tile[dst:], tile[first:], tile.get_value(count) + 2 * tile.get_value(second), count)
        elif kind == "sum":
            asc.reduce_sum(tile[dst:], tile[first:], scratch, count)
        else:
            asc.data_copy(tile[dst:], tile[first:], 8 + count // 8 * 8)
    asc.data_copy(gm(y), tile, 256)


@given(STEPS, st.integers(0, 127))
@settings(max_examples=80)
def test_changing_inputs_outside_the_reported_set_never_changes_the_element(steps, element):
    def run(x):
        return vizkit.launch(random_kernel, {"x": x, "y": vizkit.empty(256, "float32"), "steps": steps})

    x, others = np.random.default_rng(element).random((2, 256), np.float32)
    trace = run(x)
    reported = [at for (at,) in trace.why("y", element).inputs["x"]]
    others[reported] = x[reported]
    assert run(others).outputs["y"][element] == trace.outputs["y"][element]
    for source in (reported[0], reported[-1], (element + 8) % 256):  # and the two directions agree
        assert ((element,) in trace.reaches("x", source).get("y", [])) == (source in reported)


@pytest.mark.parametrize(
    ("name", "index", "message"),
    [("z", 0, "no tensor 'z'"), ("y", 64, "no element 64"), ("y", (0, 0), "one number an axis")],
)
def test_a_bad_element_is_refused(name, index, message):
    with pytest.raises(vizkit.InputError, match=message):
        trace_body(lambda x, y: None).why(name, index)


def test_each_blocks_share_of_an_atomic_sum_shows_its_own_value():
    def kernel(x, y):
        tile = ub(0, 8)
        asc.data_copy(tile, gm(x)[8 * asc.get_block_idx() :], 8)
        asc.set_atomic_add(asc.float32)
        asc.data_copy(gm(y), tile, 8)
        asc.set_atomic_none()

    arguments = {"x": np.arange(24, dtype=np.float32), "y": np.zeros(8, np.float32)}
    steps = vizkit.launch(kernel, arguments, block_dim=3).why("y", 1).steps
    assert [(step.block, step.value) for step in steps] == [(0, 1), (0, 1), (1, 9), (1, 10), (2, 17), (2, 27)]


def test_reads_that_wait_for_one_writer_are_told_apart_from_their_neighbours():
    def body(x, y):
        weights, total = ub(0, 64), ub(256, 8)
        asc.data_copy(weights, x, 64)
        asc.duplicate(total, 0.0, 8)
        for row in range(8):
            asc.add(total, total, weights[8 * row :], 8)
            asc.add(total, total, weights[56:], 8)
            asc.data_copy(weights[8 * (6 - row % 7) :], x[64 + 8 * row :], 8)
        asc.data_copy(y, total, 8)

    why = trace_body(body, 128).why("y", 2)
    assert why.inputs["x"] == [(8 * row + 2,) for row in (0, 1, 2, 3, 7, 8, 9, 10)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 2), st.integers(0, 7)), min_size=1))
def test_ranges_name_each_element_once_and_no_other(indices):
    named = np.zeros((4, 3, 8), int)
    for subscript in words.slices(sorted(indices)):
        axes = [[int(number) for number in axis.split(":")] for axis in subscript.split(", ")]
        named[tuple(slice(*axis) if len(axis) > 1 else axis[0] for axis in axes)] += 1
    assert named.max() == 1
    assert set(map(tuple, np.argwhere(named).tolist())) == indices
