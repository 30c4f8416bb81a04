"""A caller's tiling is laid over a C++ tiler's by the struct's real layout."""

import re
import struct

import numpy as np
import pytest

from tests.launching.folders.operators import codes, plan, run
from vizkit import InputError

LISTS = {"x": "3:fp32,5:fp32", "factor": 2}
# tensors, then a nested struct on a multiple of 8, then an array.
PACKED = struct.pack("<H6xf4x3I4x", 2, 0.5, 3, 4, 0)


@pytest.mark.parametrize(
    "tiling",
    [
        {"scaling": {"factor": 0.5}, "lengths": [3, 4]},
        {"factor": 0.5, "lengths[1]": 4},
        "[DEBUG] tiling: tensors: 2, factor: 0.5, lengths: [3, 4, 0]",
        PACKED,
        " ".join(map(str, struct.unpack("<4q", PACKED))),
        " ".join(map(str, struct.unpack("<8i", PACKED))),
    ],
)
def test_every_form_gives_the_same_fields(tiling):
    made = plan("ScaleList", **LISTS, tiling=tiling)
    assert made.fields == {"tensors": 2, "scaling.factor": 0.5, "lengths": [3, 4, 0]}
    changes = "scaling.factor is 0.5 (the tiler's is 2.0); lengths[1] is 4 (the tiler's is 5)"
    assert made.notes[-1] == f"The tiling was overridden: {changes}."


def test_the_kernel_gets_the_changed_bytes():
    x = [np.ones(3, np.float32), np.ones(5, np.float32)]
    trace = run("ScaleList", x=x, factor=2, tiling={"factor": 0.5, "lengths": [3, 4]})
    assert trace.outputs["y_0"].tolist() == [0.5] * 3
    assert trace.defined["y_1"].tolist() == [True] * 4 + [False]


def test_a_log_that_agrees_says_so_although_its_float_was_rounded():
    made = plan("ScaleList", x="3:fp32", factor=0.1, tiling="tensors=1 factor=0.1 lengths=[3]")
    assert made.notes == ("The given tiling agrees with the tiler's.",)


def test_a_bit_field_or_a_row_changes_alone():
    fields = plan("Convert", x="4:fp16", tiling={"high": 31}).fields
    assert (fields["low"], fields["high"], fields["grid"]) == (1, 31, [[0, 0], [0, 9]])
    assert plan("Convert", x="4:fp16", tiling={"grid": [[1, 2]]}).fields["grid"] == [[1, 2], [0, 0]]


def test_the_key_and_the_blocks():
    made = plan("AddBias", x="100:fp32", tiling_key=2, block_dim=3)
    assert (made.key, made.block_dim, made.fields["total"]) == (2, 3, 100)
    assert plan("AddBias", x="2000:fp32", tiling=made).fields == made.fields
    assert plan("AddBias", x="100:fp32", fault="no_blocks", block_dim=4).block_dim == 4

    trace = run("AddBias", x="100:fp32", blocks=[-1], reference=lambda x: 2 * x)
    assert (trace.blocks, codes(trace)) == ((3,), [])


@pytest.mark.parametrize(
    ("tiling", "message"),
    [
        ({"lenghts": [1]}, "scale_list: there is no tiling field 'lenghts'. Did you mean lengths?"),
        ({"lengths": [1, 2, 3, 4]}, "lengths holds 3 values, and was given 4"),
        ({"tensors": 1.5}, "tensors must be a whole number"),
        (PACKED[:24], "has 24 B, but ListTilingData takes 32 B"),
        ("1 2 3", "has 3 words"),
    ],
)
def test_a_tiling_that_does_not_fit(tiling, message):
    with pytest.raises(InputError, match=re.escape(message)):
        plan("ScaleList", **LISTS, tiling=tiling)
