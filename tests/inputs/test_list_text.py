import pytest

from vizkit import InputError
from vizkit.inputs.list_text import read_list, split_tensors


@pytest.mark.parametrize(
    ("text", "entries"),
    [
        ("1,2", [1, 2]),
        ("[1, -2,]", [1, -2]),
        ("{1 2}", [1, 2]),
        ("1x2x0", [1, 2, 0]),
        ("0x10", [16]),
        ("\uff3b1\uff0c2\uff3d", [1, 2]),
        ("[]", []),
        ("()", []),
        ("3", [3]),
        ("[0.5,true]", [0.5, True]),
        ("[[1,2],[3]]", [[1, 2], [3]]),
        ("[1,2],[3]", [[1, 2], [3]]),
        ("[[1,2]]", [[1, 2]]),
    ],
)
def test_lists_of_numbers(text, entries):
    assert read_list(text) == entries


@pytest.mark.parametrize("text", ["[1,2", "1,2]", "[" * 1000 + "]" * 1000])
def test_brackets_that_do_not_pair(text):
    with pytest.raises(InputError, match="do not pair up"):
        read_list(text)


@pytest.mark.parametrize(
    ("text", "members"),
    [
        ("8:fp32", ["8:fp32"]),
        ("8x4:fp32,16:fp32", ["8x4:fp32", "16:fp32"]),
        ("[a.npy, 4x4:fp16]", ["a.npy", "4x4:fp16"]),
        ("[8,4]:fp32,[2, 4]:fp32", ["[8,4]:fp32", "[2, 4]:fp32"]),
        ("out:8,4:fp32,a.bin:2,4:ge::DT_FLOAT,", ["out:8,4:fp32", "a.bin:2,4:ge::DT_FLOAT"]),
    ],
)
def test_a_comma_parts_tensors_only_where_one_ends(text, members):
    assert split_tensors(text) == members
