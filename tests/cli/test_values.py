import ml_dtypes
import numpy as np
import pytest

from vizkit import InputError, TensorSpec, empty
from vizkit.cli.values import read_values

DATA = np.arange(6, dtype=np.float32).reshape(2, 3)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text):
    return read_values([f"x={text}"])["x"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("8x2048:fp16", TensorSpec((8, 2048), "float16")),
        ("[8, 2048]:torch.bfloat16", TensorSpec((8, 2048), "bfloat16")),
        ("{8, 2048}:ge::DT_FLOAT", TensorSpec((8, 2048), "float32")),
        ("out:16:float", empty((16,), "float32")),
        ("out:2x8:op::DataType::DT_INT32", empty((2, 8), "int32")),
        ("-1", -1),
        ("0x20", 32),
        ("2.0", 2.0),
        ("1e-3", 0.001),
        ("False", False),
        ("none", "none"),
        ("P0101", "P0101"),
    ],
)
def test_values_keep_their_type(text, value):
    assert (read(text), type(read(text))) == (value, type(value))


@pytest.mark.parametrize("array", [DATA, np.asfortranarray(DATA), DATA.astype(">f4")])
def test_npy_files(array):
    np.save("my input.npy", array)
    np.testing.assert_array_equal(read("my input.npy"), DATA)


@pytest.mark.parametrize("name", ["input_x.bin", "12:30 dump.bin"])
def test_raw_files(name):
    DATA.astype(ml_dtypes.bfloat16).tofile(name)
    array = read(f"{name}:2x3:bf16")
    assert array.dtype == ml_dtypes.bfloat16
    np.testing.assert_array_equal(array.astype(np.float32), DATA)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x.bin:2x3:fp16", "has 24 B, but float16.2, 3. takes 12 B; that shape would fit a 32-bit dtype"),
        ("x.bin:5:fp32", "float32.6. would fit"),
        ("x.bin:5x5:fp32", "check the shape: it holds 6 of them"),
        ("x.bin", "add its shape and dtype"),
        ("x.bin:2x3", "both a shape and a dtype"),
        ("out:8", "both a shape and a dtype"),
        ("x.pt", "pickle"),
        ("objects.npy", "not a whole .npy file of numbers"),
        ("cut.npy", "not a whole .npy file of numbers"),
        ("blank.npy", "not a whole .npy file of numbers"),
        ("8:flaot32", "Did you mean float32"),
        ("-1x8:fp32", "dynamic size"),
        ("", "missing"),
    ],
)
def test_a_bad_value_names_itself_and_its_cause(text, cause, tmp_path):
    DATA.tofile("x.bin")
    np.save("objects.npy", np.array([{}]))
    np.save("whole.npy", DATA)
    (tmp_path / "cut.npy").write_bytes((tmp_path / "whole.npy").read_bytes()[:-4])
    (tmp_path / "blank.npy").touch()
    with pytest.raises(InputError, match=f"^x={text}: .*{cause}"):
        read(text)


@pytest.mark.parametrize(("words", "cause"), [(["x=8:fp16", "x=64:fp16"], "twice"), (["2048]:fp16"], "NAME=VALUE")])
def test_a_shape_that_the_shell_split_up(words, cause):
    with pytest.raises(InputError, match=cause):
        read_values(words)
