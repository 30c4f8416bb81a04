"""The library's calls on rows give NumPy's results in both languages, and hold kernels to their pages."""

from dataclasses import replace
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

import vizkit
from tests.isa.bench import full, iota, run, same
from vizkit import asc
from vizkit.asc import adv
from vizkit.isa import caption
from vizkit.isa.feeds import RunningFeed
from vizkit.isa.memory import Mark

SLOT = 1024  # elements in each tensor
NAMES = ["y", "s", "m", "e", "x", "g", "p", "q"]  # four results, then four sources
ROWS, PADDED, REAL = 5, 80, 75
SHAPE = adv.SoftMaxShapeInfo(ROWS, PADDED, ROWS, REAL)
NONE = adv.SoftmaxTiling()


def tiling(rows, columns, at_once, lanes=8):
    tail = rows % at_once
    sizes = [
        each
        for pair in ((rows, columns), (rows, lanes), (at_once, columns), (at_once, lanes))
        for each in (*pair, pair[0] * pair[1])
    ]
    return adv.SoftmaxTiling(*sizes, rows // at_once, tail, tail * columns, tail * lanes)


def matrix(lanes):
    return lanes[: ROWS * PADDED].reshape(ROWS, PADDED)[:, :REAL]


def firsts(lanes):
    return lanes[: ROWS * 8 : 8, None]


def softmax(x, log=lambda values: values):
    top = matrix(x).max(1, keepdims=True)
    total = np.exp(matrix(x) - top).sum(1, keepdims=True)
    return {"y": log(np.exp(matrix(x) - top) / total), "s": total.repeat(8, 1), "m": top.repeat(8, 1)}


def flash(x, old_sum, old_max, divides, lanes=8):
    top = np.maximum(matrix(x).max(1, keepdims=True), old_max)
    powers, shrink = np.exp(matrix(x) - top), np.exp(old_max - top)
    total = shrink * old_sum + powers.sum(1, keepdims=True)
    if divides:
        powers, shrink = powers / total, shrink * old_sum / total
    return {"y": powers, "s": total.repeat(lanes, 1), "m": top.repeat(lanes, 1), "e": shrink.repeat(lanes, 1)}


def dot(t):
    return (matrix(t.g) * matrix(t.x)).sum(1, keepdims=True)


class Case(NamedTuple):
    cpp: str
    python: object
    expected: object  # from the sources, in float64; or a dict of the results


def by_pattern(name, pattern, function):
    axis = int(pattern == "AR")
    return Case(
        f"Reduce{name}<float, Pattern::Reduce::{pattern}>(y, x, tmp, real, true)",
        lambda t: getattr(adv, f"reduce_{name.lower()}")(t.y, t.x, [ROWS, REAL], pattern, t.tmp),
        lambda t: function(matrix(t.x), axis),
    )


REDUCTIONS = {"Sum": np.sum, "Mean": np.mean, "Prod": np.prod, "Max": np.max, "Min": np.min}
REDUCTIONS |= {"Any": np.max, "All": np.min}  # of zeros and ones, these are the same
UNSPREAD = adv.SoftmaxConfig(False, 0, 0, 1)
NORM = adv.RmsNormTiling(1, ROWS, PADDED, REAL, 1 / REAL, 2 * PADDED, 2, 8, 2, 4 * PADDED, PADDED, 1)
# fmt: off
CASES = [
    Case("Broadcast<float, 2, 1>(y, x, real, column)", lambda t: adv.broadcast(t.y, t.x, [ROWS, REAL], [ROWS, 1], 1),
         lambda t: t.x[:ROWS].repeat(REAL)),
    Case("BroadCast<float, 2, 0>(y, x, padded, row, tmp)",
         lambda t: adv.broadcast(t.y, t.x, [ROWS, PADDED], [1, PADDED], 0, t.tmp),
         lambda t: np.tile(t.x[:PADDED], ROWS)),
    Case("Broadcast<float, 1, 0>(y, x, real, row)", lambda t: adv.broadcast(t.y, t.x, [ROWS], [1], 0, dim=1),
         lambda t: t.x[:1].repeat(ROWS)),
    Case("Sum(y, x, tmp, {5, 80, 75})", lambda t: adv.sum(t.y, t.x, adv.SumParams(5, 80, 75), t.tmp),
         lambda t: matrix(t.x).sum(1)),
    Case("Mean<float, float>(y, x, {5, 80, 75})", lambda t: adv.mean(t.y, t.x, adv.MeanParams(5, 80, 75)),
         lambda t: matrix(t.x).mean(1)),
    Case("CumSum(y, s, x, {5, 80})", lambda t: adv.cumsum(t.y, t.s, t.x, adv.CumSumInfo(5, 80)),
         lambda t: {"y": matrix(t.x).cumsum(1), "s": t.x[320:400].cumsum()}),
    Case("CumSum<float, DOWN>(y, s, x, tmp, {5, 80})",
         lambda t: adv.cumsum(t.y, t.s, t.x, adv.CumSumInfo(5, 80), t.tmp, adv.CumSumConfig(False, False, False)),
         lambda t: matrix(t.x).cumsum(0)),
    *(by_pattern(name, pattern, function) for pattern in ("AR", "RA") for name, function in REDUCTIONS.items()),
    Case("SoftMax<float>(y, s, m, x, tmp, none)", lambda t: adv.softmax(t.y, t.s, t.m, t.x, NONE, t.tmp),
         lambda t: softmax(t.x)),
    Case("SoftMax<float, false, false, SOFTMAX_DEFAULT_CFG>(y, x, twos, shape)",
         lambda t: adv.softmax(t.y, None, None, t.x, tiling(5, 80, 2), shape_info=SHAPE), lambda t: softmax(t.x)["y"]),
    Case("LogSoftMax(y, s, m, x, tmp, {}, shape)",
         lambda t: adv.log_softmax(t.y, t.s, t.m, t.x, t.tmp, adv.LogSoftMaxTiling(), SHAPE),
         lambda t: softmax(t.x, np.log10)),
    Case("SimpleSoftMax(y, p, q, x, none, shape)", lambda t: adv.simple_softmax(t.y, t.p, t.q, t.x, NONE, SHAPE),
         lambda t: np.exp(matrix(t.x) - firsts(t.q)) / firsts(t.p)),
    Case("SoftmaxFlash(y, s, m, x, e, p, q, none, true, shape)",
         lambda t: adv.softmax_flash(t.y, t.s, t.m, t.x, t.e, t.p, t.q, NONE, SHAPE, is_update=True),
         lambda t: flash(t.x, firsts(t.p), firsts(t.q), divides=True)),
    Case("SoftmaxFlashV2<float, true>(y, s, m, x, e, p, q, tmp, twos, shape)",
         lambda t: adv.softmax_flash_v2(t.y, t.s, t.m, t.x, t.e, t.p, t.q, tiling(5, 80, 2), SHAPE, temp_buffer=t.tmp,
                                        is_update=True),
         lambda t: flash(t.x, firsts(t.p), firsts(t.q), divides=False)),
    Case("SoftmaxFlashV2<float, true, false, false, false, UNSPREAD>(y, s, m, x, e, p, q, twos, shape)",
         lambda t: adv.softmax_flash_v2(t.y, t.s, t.m, t.x, t.e, t.p, t.q, tiling(5, 80, 2), SHAPE, is_update=True,
                                        config=UNSPREAD),
         lambda t: flash(t.x, t.p[:ROWS, None], t.q[:ROWS, None], divides=False, lanes=1)),
    Case("SoftmaxGrad(y, g, x, tmp, none, false, shape)", lambda t: adv.softmax_grad(t.y, t.g, t.x, NONE, SHAPE, t.tmp),
         lambda t: (matrix(t.g) - dot(t)) * matrix(t.x)),
    Case("SoftmaxGradFront(y, g, x, none, shape)", lambda t: adv.softmax_grad_front(t.y, t.g, t.x, NONE, SHAPE),
         lambda t: dot(t).repeat(8, 1)),
    Case("RmsNorm(y, x, g, tmp, 0.25f, {1, 5, 80, 75, 1.0f / 75, 160, 2, 8, 2, 320, 80, 1})",
         lambda t: adv.rmsnorm(t.y, t.x, t.g, 0.25, NORM, t.tmp),
         lambda t: matrix(t.x) / np.sqrt((matrix(t.x) ** 2).mean(1, keepdims=True) + 0.25) * t.g[:REAL]),
]
# fmt: on
SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
constexpr CumSumConfig DOWN{false};
constexpr SoftmaxConfig UNSPREAD{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
extern "C" __global__ __aicore__ void rows(GM_ADDR data, int which) {
    GlobalTensor<float> gm;
    gm.SetGlobalBuffer((__gm__ float*)data);
    TPipe pipe;
    TBuf<> all, spare;
    pipe.InitBuffer(all, 8 * 4096);
    pipe.InitBuffer(spare, 4096);
    auto y = all.Get<float>(), s = y[1024], m = s[1024], e = m[1024];
    auto x = e[1024], g = x[1024], p = g[1024], q = p[1024];
    auto tmp = spare.Get<uint8_t>();
    const uint32_t real[] = {5, 75}, padded[] = {5, 80}, column[] = {5, 1}, row[] = {1, 80};
    x.SetShapeInfo(ShapeInfo(2, padded, 2, real, DataFormat::ND));
    constexpr SoftMaxShapeInfo shape{5, 80, 5, 75};
    constexpr SoftMaxTiling none, twos = SoftMaxFlashV2TilingFunc(shape, 4, 4, 600);
    DataCopy(y, gm, 8 * 1024);
    PipeBarrier<PIPE_ALL>();
    %s
    PipeBarrier<PIPE_ALL>();
    DataCopy(gm, y, 4 * 1024);
}
"""
DATA = np.random.default_rng(0).uniform(0.5, 1.5, (8, SLOT)).astype("float32")
DATA[:4] = -1
DATA[6:] = DATA[6:, ::8].repeat(8, 1) + 0.4  # a data block holds one maximum or sum


def python_kernel(data, which):
    gm, pipe, everything, spare = asc.GlobalTensor(), asc.TPipe(), asc.TBuf(), asc.TBuf()
    gm.set_global_buffer(data)
    pipe.init_buffer(everything, 8 * 4096)
    pipe.init_buffer(spare, 4096)
    lanes = everything.get(asc.float32)
    asc.data_copy(lanes, gm, 8 * SLOT)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    tensors = {name: lanes[at * SLOT :] for at, name in enumerate(NAMES)}
    tensors["x"].set_shape_info(asc.ShapeInfo([ROWS, PADDED], [ROWS, REAL]))
    CASES[which].python(SimpleNamespace(**tensors, tmp=spare.get(asc.uint8)))
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(gm, lanes, 4 * SLOT)


@pytest.fixture(scope="module")
def cpp_kernel(tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "rows.cpp"
    path.write_text(SOURCE % "\n    ".join(f"if (which == {at}) {case.cpp};" for at, case in enumerate(CASES)))
    return vizkit.compile_kernel(path)


def launched(kernel, which):
    trace = vizkit.launch(kernel, {"data": DATA, "which": which})
    (event,) = (event for event in trace.events if event.params.get("library_call"))
    return trace, trace.recording.form(event.index)


@pytest.mark.parametrize("which", range(len(CASES)), ids=[case.cpp for case in CASES])
def test_both_languages_give_numpys_result(cpp_kernel, which):
    (trace, form), (cpp_trace, cpp_form) = launched(python_kernel, which), launched(cpp_kernel, which)
    expected = CASES[which].expected(SimpleNamespace(**dict(zip(NAMES, DATA.astype(float), strict=True))))
    expected = expected if isinstance(expected, dict) else {"y": expected}
    for name, lanes in zip(NAMES[:4], trace.outputs["data"], strict=False):
        wanted = expected.get(name, np.empty(0))
        is_padded = wanted.shape == (ROWS, REAL)
        np.testing.assert_allclose((matrix(lanes) if is_padded else lanes[: wanted.size]).ravel(), wanted.ravel(), 1e-5)
        assert (lanes[ROWS * PADDED if is_padded else wanted.size :] == -1).all()
    same(cpp_trace.outputs["data"], trace.outputs["data"])
    assert caption(cpp_form) == caption(form)
    assert caption(form).startswith("makes the library call ")
    assert cpp_form.params == form.params
    assert not vizkit.check(trace)
    assert not vizkit.check(cpp_trace)


@pytest.mark.parametrize("which", range(len(CASES)), ids=[case.cpp for case in CASES])
def test_the_wiring_names_the_lanes_that_change_a_result(which):
    _, form = launched(python_kernel, which)
    sources = [at for at, operand in enumerate(form.operands) if operand.reads]
    random = np.random.default_rng(1)
    lanes = [random.uniform(0.9, 1.1, form.operands[at].lanes).astype("float32") for at in sources]
    scalar = [np.float32([0.25])] if form.scalar else []
    for number, at in enumerate(sources):
        for lane in {0, min(77, lanes[number].size - 1), lanes[number].size // 2}:  # 77 is padding, where there is any
            poisoned = [each.copy() for each in lanes]
            poisoned[number][lane] = np.nan
            undefined = np.where(np.isnan(poisoned[number]), Mark.UNDEFINED, Mark.DEFINED).astype("uint8")
            with np.errstate(invalid="ignore"):
                results = form.compute(*poisoned, *scalar)
            for result, values in zip(form.results, results if isinstance(results, tuple) else [results], strict=True):
                marks = form.result_marks(result, {at: undefined}) == Mark.UNDEFINED
                assert marks[np.isnan(values)].all()
                if not form.operands[at].role.startswith("in_"):  # a block of maxima counts as one
                    same(marks, np.isnan(values))


@pytest.mark.parametrize("transposed", [False, True])
def test_a_running_feed_answers_as_its_pairs_do(transposed):
    lines = np.arange(12).reshape(3, 4).T if transposed else np.arange(12).reshape(3, 4)
    feed = RunningFeed(1, lines, lines)
    pairs = {(line[late], line[early]) for line in lines for late in range(line.size) for early in range(late + 1)}
    assert set(zip(*feed.pairs(), strict=True)) == pairs
    assert set(zip(*feed.pairs(below=7), strict=True)) == {pair for pair in pairs if max(pair) < 7}
    assert feed.pair_count == len(pairs)
    assert set(feed.sources(np.arange(12) == 6)) == {src for dst, src in pairs if dst == 6}


def test_halves_are_widened_and_may_keep_float_maxima():
    x = np.random.default_rng(2).uniform(-4, 4, (3, 32)).astype("float16")

    def body(x, y, s, m, big, mean):
        adv.softmax(y, s, m, x, NONE, shape_info=adv.SoftMaxShapeInfo(3, 32, 3, 32))
        adv.mean(mean, big, adv.MeanParams(1, 16, 16), acc_type=asc.float32)
        adv.mean(mean[16:], big, adv.MeanParams(1, 16, 16))

    halves = {"y": full(96, "float16"), "big": full(16, "float16", 60000), "mean": full(32, "float16")}
    got = run(body, x=x, s=full(24), m=full(24), **halves)
    np.testing.assert_allclose(
        got.y.reshape(3, 32), np.exp(x, dtype=float) / np.exp(x, dtype=float).sum(1)[:, None], 1e-3, 1e-7
    )
    same(got.m, x.max(1).repeat(8))
    same(got.mean[::16], [60000, np.inf])
    assert not got.problems


def test_only_the_scratch_that_the_library_writes_becomes_undefined():
    def body(y, x, tmp, kept, reused):
        adv.broadcast(y, x, [5, 16], [5, 1], 1, tmp)
        adv.reduce_sum(y, kept, [2, 64], "AR", is_reuse_source=True)
        adv.reduce_sum(y, reused, [2, 64], "RA", is_reuse_source=True)

    got = run(body, y=full(80), x=iota(8), tmp=full(512, "uint8", 1), kept=iota(128), reused=iota(128))
    same(got.defined["tmp"], np.arange(512) >= 256)
    assert got.defined["kept"].all()
    assert not got.defined["reused"].any()


def test_sum_leaves_its_last_count_in_the_mask():
    def body(y, x, z):
        adv.sum(y, x, adv.SumParams(1, 320, 320))  # five partial sums, and 5 is 0b101
        asc.adds(z, z, 1, 64, 1, asc.UnaryRepeatParams(), is_set_mask=False)

    same(np.flatnonzero(run(body, y=full(8), x=iota(320), z=full(64, value=0)).z), [0, 2])


def test_softmax_says_when_it_replaces_a_tiling_for_another_shape():
    got = run(lambda y, x: adv.softmax(y, None, None, x, tiling(9, 80, 9), shape_info=SHAPE), y=full(400), x=iota(400))
    assert not got.problems
    assert "tiling struct is for another shape" in caption(got.trace.recording.form(got.events[0].index))


def soft(t, given, shape=SHAPE, **options):
    adv.softmax(t.y, t.s, t.s[64:], t.x, given, t.tmp, shape_info=shape, **options)


# fmt: off
FAULTS = {
    "pad each row to 80": lambda t: adv.broadcast(t.y, t.x, [5, 75], [1, 75], 0),
    "cannot be broadcast": lambda t: adv.broadcast(t.y, t.x, [5, 8], [5, 1], 0),
    "needs at least 2,816 B": lambda t: adv.broadcast(t.y, t.x, [5, 75], [5, 1], 1, t.tmp),
    "more than UB holds": lambda t: adv.broadcast(t.y, t.x, [1 << 31, 1 << 31], [1, 1], 0),
    "n = 81 must be from 1": lambda t: adv.sum(t.y, t.x, adv.SumParams(5, 80, 81)),
    "must both be above 0": lambda t: adv.cumsum(t.y, t.s, t.x, adv.CumSumInfo(0, 8)),
    "[2, 5, 1] must have two axes": lambda t: adv.reduce_max(t.y, t.x, [2, 5, 1], "AR"),
    "each above 0": lambda t: adv.reduce_max(t.y, t.x, [3, 0], "AR"),
    "src_inner_pad must be true": lambda t: adv.reduce_max(t.y, t.x, [3, 5], "AR", src_inner_pad=False),
    "it has no shape": lambda t: soft(t, NONE, None),
    "needs at least 1,440 B": lambda t: soft(t, tiling(5, 80, 5)),
    "made for another dtype": lambda t: soft(t, tiling(5, 80, 1, lanes=16)),
    "no whole round": lambda t: soft(t, adv.SoftmaxTiling(5, 80)),
    "covers range_m * split_m + tail_m = 4 rows": lambda t: soft(t, replace(tiling(5, 80, 2), tail_m=0)),
    "split_size = 150": lambda t: soft(t, replace(tiling(5, 80, 2), split_size=150)),
    "basic_block needs a src_k": lambda t: soft(t, NONE, basic_block=True),
    "does not work out a new one": lambda t: adv.softmax_flash_v2(
        t.y, t.s, t.s[64:], t.x, t.s, t.s, t.s, tiling(5, 64, 5), SHAPE, config=adv.SoftmaxConfig(False)),
    "GetRmsNormTilingInfo": lambda t: adv.rmsnorm(t.y, t.x, t.s, 0.1, adv.RmsNormTiling()),
    "cover 3 rows": lambda t: adv.rmsnorm(t.y, t.x, t.s, 0.1, replace(NORM, loop_round=1)),
}
# fmt: on


@pytest.mark.parametrize("words", FAULTS)
def test_a_call_that_breaks_its_page_is_a_finding(words):
    arrays = {"y": full(400), "x": iota(400), "s": full(128), "tmp": full(1024, "uint8", 0)}
    trace = run(lambda **tensors: FAULTS[words](SimpleNamespace(**tensors)), **arrays).trace
    assert any(each.code == "bad-parameter" and words in each.message for each in vizkit.check(trace))


def test_nz_data_is_refused_by_name():
    with pytest.raises(vizkit.InputError, match="does not model SoftMax on NZ data"):
        run(lambda x: adv.softmax(x, None, None, x, NONE, data_format_nz=True, shape_info=SHAPE), x=iota(400))


@pytest.mark.parametrize(
    ("call", "codes"),
    [
        (lambda y, x: adv.broadcast(y, x, [5, 16], [5, 1], 1), []),
        (lambda y, x: adv.reduce_sum(y, x, [2, 64], "AR"), []),
        (lambda y, x: adv.reduce_max(y, x, [2, 64], "RA"), []),
        (lambda y, x: adv.reduce_max(y, x, [2, 64], "AR"), ["pipe-race"]),
        (lambda y, x: adv.sum(y, x, adv.SumParams(1, 320, 320)), []),
        (lambda y, x: adv.sum(y, x, adv.SumParams(1, 64, 64)), ["pipe-race"]),
    ],
)
def test_without_auto_sync_only_a_call_that_ends_with_a_barrier_may_be_read_at_once(call, codes):
    def kernel():
        pipe, buffers = asc.TPipe(), [asc.TBuf(), asc.TBuf()]
        for buffer in buffers:
            pipe.init_buffer(buffer, 4 * SLOT)
        y, x = (buffer.get(asc.float32) for buffer in buffers)
        asc.duplicate(x, 1.0, SLOT)
        asc.pipe_barrier(asc.PipeID.PIPE_V)
        call(y, x)
        asc.adds(y, y, 1.0, 1)

    assert sorted({finding.code for finding in vizkit.check(vizkit.launch(kernel, {}, auto_sync=False))}) == codes
