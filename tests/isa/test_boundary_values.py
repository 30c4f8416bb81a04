"""The vendor's tables of results for infinities, NaN, signed zeros and the ends of each type."""

import itertools
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from tests.isa.bench import run
from vizkit import asc
from vizkit.machine.dtypes import DTYPES

ROW = 256  # elements of UB for each case: the longest reduction
WITH_SCALAR = ("adds", "muls", "maxs", "mins", "leaky_relu", "axpy", "compare_scalar")
APPROXIMATE = ("exp", "ln", "sqrt", "rsqrt", "reciprocal")


def read_table():
    """For each call and dtype, its (operands, result) pairs."""
    table = defaultdict(list)
    for line in Path(__file__).with_name("boundary_values.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            calls, dtypes, leads, results = (column.split() for column in line.split("|"))
            for call, dtype, lead, entry in itertools.product(calls, dtypes, leads or [""], results):
                last, result = entry.split("=")
                table[call, dtype].append(([*lead.split(","), last] if lead else [last], result))
    return table


TABLE = read_table()


def value(figure, dtype):
    if figure in ("MIN", "MAX"):
        limits = ml_dtypes.finfo(dtype.numpy) if dtype.floating else np.iinfo(dtype.numpy)
        return (float if dtype.floating else int)(limits.min if figure == "MIN" else limits.max)
    return float(figure) if dtype.floating else int(Decimal(figure))


def lanes_of(call, dtype):
    if call.startswith("block_reduce"):
        return 32 // dtype.itemsize
    return 256 if call.startswith("reduce") and dtype.itemsize == 2 else 256 // dtype.itemsize


def lanes(pattern, count, dtype):
    figures = pattern.split(",")
    if figures[-1] == "1...":
        figures = ["1"] * (count - len(figures) + 1) + figures[:-1]
    return np.resize(np.array([value(figure, dtype) for figure in figures], dtype.numpy), ROW)


def issue(call, dst, tensors, scalar):
    if call == "truncating_cast":
        asc.cast(dst, *tensors, asc.RoundMode.CAST_TRUNC, 1)
        return
    name, _, mode = call.partition(".")
    function, count = getattr(asc, name), lanes_of(name, tensors[0].dtype)
    operands = [tensors[0], scalar] if name in WITH_SCALAR else tensors
    if name in ("axpy", "mul_add_dst"):
        asc.data_copy(dst, tensors[2], count)
        function(dst, *operands[:2], count)
    elif name.startswith("fused"):
        asc.data_copy(dst, tensors[1], count)
        function(dst, tensors[0], tensors[2], count)
    elif mode:
        function(dst, *operands, asc.CMPMODE[mode], count)
    elif name == "cast":
        only_widens = dst.dtype.floating and dst.dtype.itemsize > tensors[0].dtype.itemsize
        rounds = (dst.dtype.floating or tensors[0].dtype.floating) and not only_widens
        function(dst, *operands, asc.RoundMode.CAST_RINT if rounds else asc.RoundMode.CAST_NONE, 1)
    elif name.startswith("block_reduce"):
        function(dst, *operands, 1, count, 1, 1, 8)
    elif name.startswith("whole_reduce"):
        function(dst, *operands, count, 1, 1, 1, 8)
    elif name.startswith("reduce"):
        function(dst, *operands, dst[ROW // 2 :], count)
    else:
        function(dst, *operands, count)


def agrees(call, actual, figure, dtype):
    expected = value(figure, dtype)
    if call in APPROXIMATE and figure not in ("MIN", "MAX") and np.isfinite(expected) and expected:
        # These figures are printed to a few digits, and the hardware's own error is up to 2 parts in 1,000.
        last_digit = 10.0 ** Decimal(figure).as_tuple().exponent if abs(expected) != 1 else 0
        return actual == pytest.approx(expected, rel=0.002, abs=last_digit / 2)
    return repr(actual) == repr(expected)  # tells the zeros apart, and NaN equals itself


@pytest.mark.parametrize(("call", "dtypes"), TABLE)
def test_results_at_the_boundaries(call, dtypes):
    source, target = DTYPES[dtypes.split(">")[0]], asc.uint8 if "." in call else DTYPES[dtypes.split(">")[-1]]
    wrong = []
    for first in range(0, len(TABLE[call, dtypes]), 40):  # as many as fit in UB
        cases = TABLE[call, dtypes][first : first + 40]
        filled = [[lanes(each, lanes_of(call, source), source) for each in operands] for operands, _ in cases]

        def body(dst, src, cases=cases):
            asc.set_deq_scale(1)
            for at, (operands, _) in enumerate(cases):
                tensors = [src[ROW * (at * len(operands) + each) :] for each in range(len(operands))]
                scalar = value(operands[1], source) if len(operands) > 1 else None
                issue(call, dst[ROW * at :], tensors, scalar)

        out = run(body, "A2", dst=np.full(ROW * len(cases), 7, target.numpy), src=np.ravel(filled))
        assert not out.problems
        results = out.dst[::ROW] & 1 if "." in call else out.dst[::ROW]
        for (operands, figure), actual in zip(cases, results, strict=True):
            if not agrees(call, float(actual) if target.floating else int(actual), figure, target):
                wrong.append(f"{' '.join(operands)} gives {actual}, not {figure}")
    assert not wrong, "; ".join(wrong)
