"""A unit test's words are the raw struct, cut into int64s or int32s."""

import struct

import numpy as np
import pytest

import vizkit
from tests.cpp.sources import KERNELS, TILING

RAW = struct.pack("<IB3xqH2x2f4x", 1001, 0, 256, 96, 0.0, 2.0)


def words(data, dtype):
    return " ".join(map(str, np.frombuffer(data, dtype)))


@pytest.fixture(scope="module")
def fields_from():
    kernel = vizkit.compile_kernel(KERNELS / "scale.cpp", entry="scale")
    arguments = {"x": np.ones(1001, np.float32), "y": vizkit.empty(1001, "float32"), "tiling_key": 1}
    return lambda text: dict(vizkit.launch(kernel, {**arguments, "tiling": text}).tiling.fields)


@pytest.mark.parametrize("dtype", ["int64", "int32", "uint32"])
@pytest.mark.parametrize("form", ["{}", "{dtype}: {}", 'string expectTilingData = "{} ";'])
def test_the_struct_tells_the_width(fields_from, dtype, form):
    assert fields_from(form.format(words(RAW, dtype), dtype=dtype)) == TILING


@pytest.mark.parametrize("text", ["1001 0 256 96 0 2", "int32: " + words(RAW, "int64"), f"1 2 3 {2**64}"])
def test_words_that_do_not_fill_the_struct_are_refused(fields_from, text):
    with pytest.raises(vizkit.InputError, match="word"):
        fields_from(text)


@pytest.mark.parametrize("dtype", ["int64", "int32"])
@pytest.mark.parametrize("more", [0, 60])
def test_an_operator_whose_struct_goes_on(dtype, more):
    job = {"var": "1537:fp32", "indices": "300:int32", "updates": "300:fp32"}
    fields = {**vizkit.plan("scatter_elements", **job).fields, "eachPiece": 47}
    data = np.array([*fields.values(), *[0] * more], np.int64).tobytes()
    assert vizkit.plan("scatter_elements", **job, tiling=words(data, dtype)).fields == fields
