"""Damage is planted where the tiling's own arithmetic says that a block or tile lies."""

import inspect

import ml_dtypes
import numpy as np
import pytest

import vizkit
from tests.kernels import scale, trace_scale

RIGHT = 2 * np.arange(1000, dtype=np.float32)
BLOCK, TILE = np.arange(1000) // 256, np.arange(1000) % 256 // 96  # tiles of 96, 96 and 64; the very last has 40


@pytest.fixture(scope="module")
def trace():
    return trace_scale()


def damaged(where, right=RIGHT):
    actual = right.copy()
    actual[where] = actual[where] * 3 + 50
    return actual


def codes(blame):
    return [pattern.code for pattern in blame.patterns]


def matrix(shape=(25, 40), dtype=np.float32, total_len=1000, **options):
    x = (np.arange(1000) % 97 + 1).astype(dtype).reshape(shape)
    tiling = {"total_len": total_len, "core_len": 256, "tile_len": 96}
    arguments = {"x": x, "y": vizkit.empty(shape, dtype), "factor": 2.0, **tiling}
    return vizkit.launch(scale, arguments, block_dim=4, **options), 2 * x


def test_a_right_output_matches(trace):
    explanation = trace.explain(RIGHT)
    assert explanation.matches
    assert (explanation["y"].count, explanation["y"].judged, explanation["y"].patterns) == (0, 1000, ())


@pytest.mark.parametrize(
    ("where", "code", "text"),
    [
        (TILE == 2, "tail-tiles", "only tail tiles (4 of 4)"),
        (BLOCK == 3, "last-block", "only the last block (3)"),
        (BLOCK == 1, "some-blocks", "only block 1 of 4"),
        (TILE == 0, "first-tiles", "only a block's first tile (4 of 4 such tiles)"),
        (TILE > 0, "later-tiles", "only tiles after a block's first (8 of 8 such tiles)"),
        ((BLOCK == 2) & (TILE == 1), "one-tile", "only tile 1 of block 2"),
        (np.arange(1000) % 256 < 8, "share-starts", "only the first 8 elements of each block share"),
        (np.arange(1000) >= 995, "tensor-end", "only the last 5 elements of the tensor"),
        (BLOCK >= 0, "everything", "every element"),
    ],
)
def test_planted_damage_is_named_and_traced_to_its_owners(trace, where, code, text):
    blame = trace.explain({"y": damaged(where)})["y"]
    assert blame.patterns[0] == (code, text)
    np.testing.assert_array_equal(blame.wrong, where)
    tiles, counts = np.unique(np.stack([BLOCK, TILE], axis=1)[where], axis=0, return_counts=True)
    assert [(each.block, each.tile, each.wrong, each.tail) for each in blame.owners] == [
        (block, tile, count, tile == 2) for (block, tile), count in zip(tiles, counts, strict=True)
    ]


def test_the_owner_is_the_line_that_stores(trace):
    lines, start = inspect.getsourcelines(inspect.unwrap(scale))
    line = start + next(at for at, text in enumerate(lines) if "data_copy(y_gm" in text)
    (owner,) = trace.explain(damaged([700]))["y"].owners
    event = trace.events[owner.event]
    assert (owner.source.line, event.kind, event.block, event.writes[0].offset) == (line, "copy_out", 2, 608 * 4)


@pytest.mark.parametrize(("depth", "words"), [(1, "element"), (3, "3 elements")])
def test_the_last_few_elements_of_each_row(depth, words):
    trace, right = matrix()
    blame = trace.explain(damaged(np.s_[:, -depth:], right), right)["y"]
    assert blame.patterns == (("row-ends", f"only the last {words} of each row"),)


@pytest.mark.parametrize("count", [1, 2, 5, 20, 200, 700])
def test_random_damage_has_no_pattern(count):
    trace, right = matrix()
    for seed in range(25):
        where = np.unravel_index(np.random.default_rng(seed).choice(1000, count, replace=False), right.shape)
        assert codes(trace.explain(damaged(where, right))["y"]) == ["scattered"], seed


def test_elements_that_no_block_writes():
    trace, right = matrix(total_len=960)
    blame = trace.explain(damaged(np.s_[-1], right), right)["y"]
    assert (codes(blame)[0], blame.unowned, blame.owners, blame.simulation) == ("unwritten", 40, (), "undefined")


def test_an_untraced_block_is_not_said_to_write_nothing():
    blame = trace_scale(blocks=[0]).explain(damaged(BLOCK == 2))["y"]
    assert "unwritten" not in codes(blame)
    assert "No traced block writes 256" in blame.text


@pytest.mark.parametrize(("value", "code"), [(0, "zeros"), (np.nan, "not-finite"), (-7, "constant")])
def test_what_the_wrong_elements_hold(trace, value, code):
    assert codes(trace.explain(np.where(TILE == 2, np.float32(value), RIGHT))["y"])[-1] == code


def test_bfloat16_bytes_in_a_float16_output(tmp_path):
    trace, right = matrix(dtype=np.float16, shape=(1000,), total_len=992)
    right.astype(ml_dtypes.bfloat16).tofile(tmp_path / "y.bin")
    assert "other-dtype" in codes(trace.explain(tmp_path / "y.bin", right)["y"])


def test_the_simulation_may_be_wrong_in_the_same_way():
    trace, right = matrix()
    assert trace.explain(right, damaged(np.s_[3], right))["y"].simulation == "same"
    assert trace.explain(damaged(np.s_[3], right), right)["y"].simulation == "right"


def test_a_wrong_golden_file_is_suspected(trace):
    blame = trace.explain(RIGHT, damaged(BLOCK == 1))["y"]
    assert blame.golden_differs == 256
    assert "suspect the golden file" in blame.text


@pytest.mark.parametrize(("rtol", "atol"), [(0, 0), (1e-3, 0), (0, 0.5), (1e-4, 0.25)])
def test_tolerances_are_those_of_isclose(trace, rtol, atol):
    actual = RIGHT + np.random.default_rng(0).uniform(-1, 1, 1000).astype(np.float32)
    wanted = ~np.isclose(actual.astype(float), RIGHT.astype(float), rtol, atol)
    np.testing.assert_array_equal(trace.explain(actual, rtol=rtol, atol=atol)["y"].wrong, wanted)


@pytest.mark.parametrize(
    ("actual", "options", "reason"),
    [
        ({"x": RIGHT}, {}, "not an output"),
        (RIGHT[:999], {}, r"float32\[999\], but the output is float32\[1000\]"),
        (RIGHT.view(np.uint32), {}, "raw bits"),
        (RIGHT, {"rtol": -1}, "tolerance"),
        (RIGHT, {"atol": float("nan")}, "tolerance"),
        ("absent.bin", {}, "cannot read absent.bin"),
        ("1000:fp32", {}, "holds no values"),
        ("out:1000:fp32", {}, "holds no values"),
        (None, {}, "at least one output"),
    ],
)
def test_bad_input_is_refused(trace, actual, options, reason):
    with pytest.raises(vizkit.InputError, match=reason):
        trace.explain(actual, **options)


@pytest.mark.parametrize(
    ("operator", "arguments"),
    [
        ("segsum", {"x": "2x3x20:fp16"}),
        ("interleave_rope", {"x": "2x4x1x64:bf16", "cos": "2x1x1x64:bf16", "sin": "2x1x1x64:bf16"}),
        ("scatter_elements", {"var": "6x10:fp32", "indices": "3x10:int32", "updates": "3x10:fp32", "axis": 0}),
    ],
)
def test_an_operators_file_is_read_in_the_callers_layout(tmp_path, operator, arguments):
    trace = vizkit.run(operator, **arguments)
    ((name, right),) = trace.outputs.items()
    where = np.zeros(right.shape, bool)
    where.flat[[1, 12]] = True
    damaged(where, right).tofile(tmp_path / "output.bin")
    explanation = trace.explain(tmp_path / "output.bin")
    np.testing.assert_array_equal(explanation[name].wrong, where)
    assert f"{name}[{'0, ' * (right.ndim - 1)}1] is" in repr(explanation)
    assert sum(explanation.chart().data[1].y) == 2


def test_a_saved_trace_explains_in_the_same_words(trace, tmp_path):
    trace.save(tmp_path / "run.vkt")
    actual = damaged(TILE == 2)
    assert repr(vizkit.load(tmp_path / "run.vkt").explain(actual)) == repr(trace.explain(actual))
    np.testing.assert_array_equal(actual, damaged(TILE == 2))


def test_the_chart_loses_no_wrong_element_when_cells_are_merged(trace):
    cells, bars = trace.explain(damaged([1, 998, 999])).chart().data
    assert (cells.z.size < 1000, cells.customdata[..., 0].sum(), list(bars.y)) == (True, 3, [1, 0, 0, 2])


def test_a_lone_wrong_element_of_a_large_output_gets_a_marker():
    trace = vizkit.run("segsum", x="1x1x96:fp32")
    markers = trace.explain(damaged((0, 0, 70, 5), trace.outputs["y"])).chart().data[2]
    assert (list(markers.x), list(markers.y)) == ([5], [70])
