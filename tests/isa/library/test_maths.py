"""The library's lane-by-lane calls against NumPy, in both languages, from one C++ build."""

import dataclasses
import math
from typing import NamedTuple

import numpy as np
import pytest

import vizkit
from vizkit import asc
from vizkit.isa import INSTRUCTIONS, caption
from vizkit.isa.library import functions, maths

COUNT, PITCH = 70, 96


def sigmoid(x):
    return 0.5 + 0.5 * np.tanh(x / 2)


def gelu(x):
    return 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x**3)))


def each(function):
    return lambda a, b: np.array([function(value) for value in a])


class Case(NamedTuple):
    """a is in (-1, 1), and b in (1, 9). d starts as b."""

    cpp: str
    python: str
    expected: object
    tolerance: float = 0


def unary(name, expected, source="a"):
    return Case(f"{name}(d, {source}, tmp, n)", f"{name.lower()}(d, {source}, n, tmp)", expected)


CASES = [
    unary("Sin", lambda a, b: np.sin(a)),
    unary("Cos", lambda a, b: np.cos(a)),
    unary("Tan", lambda a, b: np.tan(a)),
    unary("Asin", each(math.asin)),
    unary("Acos", each(math.acos)),
    unary("Atan", each(math.atan)),
    unary("Sinh", each(math.sinh)),
    unary("Cosh", each(math.cosh)),
    unary("Tanh", each(math.tanh)),
    unary("Asinh", each(math.asinh)),
    unary("Acosh", lambda a, b: np.log(b + np.sqrt(b * b - 1)), "b"),
    unary("Atanh", each(math.atanh)),
    unary("Erf", each(math.erf)),
    unary("Erfc", each(lambda x: 1 - math.erf(x))),
    unary("Lgamma", each(lambda x: math.log(abs(math.gamma(x))))),
    unary("Log2", lambda a, b: np.log(b) / math.log(2), "b"),
    unary("Frac", lambda a, b: np.modf(b)[0], "b"),
    unary("Sigmoid", lambda a, b: sigmoid(a)),
    unary("Floor", each(math.floor)),
    unary("Ceil", each(math.ceil)),
    unary("Round", each(round)),
    unary("Trunc", lambda a, b: b.astype(int), "b"),
    unary("Sign", lambda a, b: np.sign(a)),
    unary("Gelu", lambda a, b: gelu(a)),
    Case("Tanh(d, a, n)", "tanh(d, a, n)", each(math.tanh)),
    Case(
        "PopStackBuffer<uint8_t, TPosition::LCM>(free), Erf(d, a, free, n)",
        "erf(d, a, n, asc.adv.pop_stack_buffer())",
        each(math.erf),
    ),
    Case("Log10(d, b, n)", "log10(d, b, n)", lambda a, b: np.log(b) / math.log(10)),
    Case("FasterGelu<T, true>(d, a, n)", "faster_gelu(d, a, n, None, True)", lambda a, b: a * sigmoid(1.702 * a)),
    Case("FasterGeluV2(d, a, n)", "faster_gelu_v2(d, a, n)", lambda a, b: gelu(a), 0.02),
    Case("Silu(d, a, n)", "silu(d, a, n)", lambda a, b: a * sigmoid(a)),
    Case("Swish(d, a, n, T(2))", "swish(d, a, n, 2)", lambda a, b: a * sigmoid(2 * a)),
    Case("SwiGLU(d, b, a, 2.0f, n)", "swiglu(d, b, a, 2, n)", lambda a, b: b * a * sigmoid(2 * a)),
    Case("GeGLU(d, b, a, tmp, n)", "geglu(d, b, a, n, tmp)", lambda a, b: b * gelu(a)),
    Case("ReGlu(d, b, a, n)", "reglu(d, b, a, n)", lambda a, b: b * a * (a > 0)),
    Case("Fmod(d, b, a, n)", "fmod(d, b, a, n)", lambda a, b: np.fmod(b, a), 1e-6),
    Case("Power(d, b, a, tmp, n)", "power(d, b, a, n, tmp)", lambda a, b: b**a),
    Case("Power(d, a, T(3), n)", "power(d, a, 3, n)", lambda a, b: a * a * a),
    Case("Power(d, T(3), a, n)", "power(d, 3, a, n)", lambda a, b: 3**a),
    Case("Exp<T, 0>(d, a, n)", "exp(d, a, n, 0)", each(math.exp)),
    Case("Exp<T, 10>(d, a, tmp, n)", "exp(d, a, n, 10, tmp)", each(math.exp)),
    Case("Exp<T, 1>(d, b, n)", "exp(d, b, n, 1)", lambda a, b: np.exp(b // 1) * (1 + b % 1)),
    Case("Axpy(d, a, T(2), tmp, n)", "axpy(d, a, 2, n, tmp)", lambda a, b: b + 2 * a),
    Case("ClampMin(d, a, T(0.25), n)", "clamp_min(d, a, 0.25, n)", lambda a, b: a.clip(0.25, None)),
    Case("ClampMax(d, a, tmp, T(0.25), n)", "clamp_max(d, a, 0.25, n, tmp)", lambda a, b: a.clip(None, 0.25)),
    Case("Clamp(d, b, T(2), T(5), n)", "clamp(d, b, 2, 5, n)", lambda a, b: b.clip(2, 5)),
    Case("Clamp(d, a, T(0), b, n)", "clamp(d, a, 0, b, n)", lambda a, b: a.clip(0, b)),
    Case("Clamp(d, b, a, T(5), n)", "clamp(d, b, a, 5, n)", lambda a, b: b.clip(a, 5)),
    Case("Rint(d, b, n)", "rint(d, b, n)", lambda a, b: np.round(b)),
    Case("Xor(bits(d), bits(a), bits(b), n)", "xor(bits(d), bits(a), bits(b), n)", None),
]
SOURCE = """#include "kernel_operator.h"
using namespace AscendC;
template <typename T>
LocalTensor<uint16_t> bits(LocalTensor<T> tensor) { return tensor.template ReinterpretCast<uint16_t>(); }
template <typename T>
void calls(GM_ADDR x, GM_ADDR y) {
    GlobalTensor<T> from, to;
    from.SetGlobalBuffer((__gm__ T*)x);
    to.SetGlobalBuffer((__gm__ T*)y);
    TPipe pipe;
    TBuf<> data, spare;
    pipe.InitBuffer(data, 3 * 96 * sizeof(T));
    pipe.InitBuffer(spare, 8192);
    LocalTensor<T> a = data.Get<T>(), b = a[96], d = a[192];
    LocalTensor<uint8_t> tmp = spare.Get<uint8_t>(), free;
    const uint32_t n = 70 * Ceil(5, 8);
    DataCopy(a, from, 192);
    auto start = [&] { DataCopy(d, from[96], 96), PipeBarrier<PIPE_ALL>(); };
    auto finish = [&](int row) { PipeBarrier<PIPE_ALL>(), DataCopy(to[96 * row], d, 96), PipeBarrier<PIPE_ALL>(); };
    %s
}
extern "C" __global__ __aicore__ void kernel(GM_ADDR x, GM_ADDR y, int is_half) {
    is_half ? calls<half>(x, y) : calls<float>(x, y);
}
"""


def python_kernel(x, y, is_half):
    source, target = asc.GlobalTensor(), asc.GlobalTensor()
    source.set_global_buffer(x)
    target.set_global_buffer(y)
    pipe, data, spare = asc.TPipe(), asc.TBuf(), asc.TBuf()
    pipe.init_buffer(data, 3 * PITCH * x.dtype.sizeof())
    pipe.init_buffer(spare, 8192)
    a = data.get(x.dtype)
    names = {"a": a, "b": a[PITCH:], "d": a[2 * PITCH :], "tmp": spare.get(asc.uint8), "n": COUNT}
    names |= {"asc": asc, "bits": lambda tensor: tensor.reinterpret_cast(asc.uint16)}
    asc.data_copy(a, source, 2 * PITCH)
    for row, case in enumerate(CASES):
        asc.data_copy(names["d"], source[PITCH:], PITCH)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        eval(f"asc.adv.{case.python}", names)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)
        asc.data_copy(target[PITCH * row :], names["d"], PITCH)
        asc.pipe_barrier(asc.PipeID.PIPE_ALL)


@pytest.fixture(scope="module")
def cpp_kernel(tmp_path_factory):
    path = tmp_path_factory.mktemp("maths") / "maths.cpp"
    path.write_text(SOURCE % "\n    ".join(f"start(); {case.cpp}; finish({row});" for row, case in enumerate(CASES)))
    return vizkit.compile_kernel(path)


@pytest.fixture(scope="module", params=["float32", "float16"])
def ran(request, cpp_kernel):
    random = np.random.default_rng(0)
    x = np.r_[random.uniform(-0.98, 0.98, PITCH), random.uniform(1.1, 9, PITCH)].astype(request.param)
    arguments = {"x": x, "y": vizkit.empty((len(CASES), PITCH), x.dtype), "is_half": int(x.itemsize == 2)}
    return x, vizkit.launch(python_kernel, arguments), vizkit.launch(cpp_kernel, arguments)


def steps(trace):
    return [event for event in trace.events if event.kind == "vector"]


def test_every_row_of_the_table_is_here(ran):
    builders = {name: getattr(each.build, "func", each.build).__module__ for name, each in INSTRUCTIONS.items()}
    table = {name for name, module in builders.items() if module == maths.lane_forms.__name__}
    assert table == {event.name for event in steps(ran[1])}


def test_results_match_numpy_and_stop_at_the_count(ran):
    x, trace, _ = ran
    a, b = x.reshape(2, PITCH)
    for case, row in zip(CASES, trace.outputs["y"], strict=True):
        if case.expected is None:
            a_bits, b_bits, row_bits = (each.view("uint16")[:COUNT] for each in (a, b, row))
            np.testing.assert_array_equal(row_bits, a_bits ^ b_bits)
        else:
            expected = case.expected(a.astype(float), b.astype(float))[:COUNT]
            precision = 2 * np.finfo(x.dtype).eps
            np.testing.assert_allclose(row[:COUNT], expected, precision, case.tolerance + 1e-7, err_msg=case.cpp)
        np.testing.assert_array_equal(row[COUNT:], b[COUNT:])


def test_both_languages_give_the_same_events_and_bytes(ran):
    _, python, cpp = ran
    nowhere = {"source": None, "callers": ()}
    for ours, theirs in zip(cpp.events, python.events, strict=True):
        assert dataclasses.replace(ours, **nowhere) == dataclasses.replace(theirs, **nowhere), ours.source
    assert cpp.outputs["y"].tobytes() == python.outputs["y"].tobytes()


def test_only_the_calls_that_an_a2_lacks_are_findings(ran):
    headlines = {finding.message.splitlines()[0] for finding in vizkit.check(ran[2])}
    assert headlines == {"Clamp: A2 chips have no Clamp", "Rint: A2 chips have no Rint"}


def test_each_is_one_step_labelled_as_a_library_call(ran):
    trace = ran[1]
    for case, event in zip(CASES, steps(trace), strict=True):
        text = caption(trace.recording.form(event.index))
        assert event.params["library_call"]
        assert text.startswith(f"makes the library call {event.name.removeprefix('adv.')}, which ")
        assert "writes 70 lanes to {place0}" in text, case.cpp


def test_a_result_comes_from_the_same_lane_of_each_source(ran):
    trace = ran[2]
    for row, case in enumerate(CASES[:-1]):
        arguments = case.cpp.replace("Axpy(d", "Axpy(d, b").replace(")", ",").split(", ")
        expected = {lane for name, lane in (("a", 5), ("b", PITCH + 5)) if name in arguments}
        assert {index for (index,) in trace.why("y", (row, 5)).inputs["x"]} == expected, case.cpp


def test_a_saved_trace_opens_with_the_same_events(ran, tmp_path):
    ran[1].save(tmp_path / "maths.vkt")
    assert list(vizkit.load(tmp_path / "maths.vkt").events) == list(ran[1].events)


def test_sigmoid_rounds_each_step_to_half():
    lanes = np.float16([-1, -3, 2])
    assert functions.stepwise_sigmoid(lanes).tolist() == [0.268798828125, 0.047454833984375, 0.88037109375]
