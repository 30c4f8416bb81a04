"""An expected or a device's bfloat16 output, saved as integers."""

import ml_dtypes
import numpy as np
import pytest

import vizkit
from vizkit import asc

X = np.arange(16).astype(ml_dtypes.bfloat16)


def copy(x: asc.GlobalAddress, y: asc.GlobalAddress, count: int = 16):
    source, target, buffer = asc.GlobalTensor(), asc.GlobalTensor(), asc.TBuf(asc.TPosition.VECCALC)
    source.set_global_buffer(x)
    target.set_global_buffer(y)
    asc.TPipe().init_buffer(buffer, 64)
    tile = buffer.get(x.dtype)
    asc.data_copy(tile, source, count)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    asc.data_copy(target, tile, count)


def launched(x, golden, **more):
    return vizkit.launch(copy, {"x": x, "y": vizkit.empty(16, x.dtype), **more}, expected={"y": golden})


@pytest.mark.parametrize("saved_as", ["<u2", "<i2", ">u2"])
def test_bfloat16_bits_are_read_as_bfloat16(tmp_path, saved_as):
    x = -X
    np.save(path := tmp_path / "golden.npy", x.view(np.uint16).astype(saved_as))
    trace = launched(x, path)
    assert trace.expected["y"].tolist() == [-n for n in range(16)]
    assert trace.explain(path).matches
    assert not trace.explain(X.view(np.uint16)).matches


@pytest.mark.parametrize(("dtype", "integers"), [(X.dtype, "uint16"), (X.dtype, "int64"), ("float32", "int32")])
def test_small_integers_are_numbers(dtype, integers):
    assert launched(X.astype(dtype), np.arange(16, dtype=integers)).expected["y"].tolist() == list(range(16))


@pytest.mark.parametrize(
    ("x", "golden"),
    [
        (X.astype("f2"), X.astype("f2").view("u2")),
        (X.astype("f4"), X.astype("f4").view("i4")),
        (X, np.arange(16, dtype="u2") * 64),
    ],
)
def test_integers_that_could_be_either_are_refused(x, golden):
    with pytest.raises(vizkit.InputError, match="numbers or the raw bits"):
        launched(x, golden)


def test_text_is_no_number():
    with pytest.raises(vizkit.InputError, match="count must be one plain number"):
        launched(X, X, count="8*2")
