import pytest

import vizkit
from vizkit.inputs.shape_text import parse_shape
from vizkit.inputs.tiling_text import read_tiling
from vizkit.inputs.value_text import read_scalar

NAMES = ["total", "tailNum", "dim", "ends"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "tailNum=2'048",
            "tailNum=2_048",
            "tailNum=0x08'00",
            "tailNum='2'048'",
            "[tailNum]: 2048",
            "<tailNum> = 2048",
        ),
        *("[Op] [tailNum] is 2048.", "Tail Num: 2048", "the tail num is: [2048]", "tailNum -> 2048", "tailNum为2048"),
        *("tiling.set_tailNum(2048);", "tailNum = 2048; // 8 * 256", "tailNum=2048 // 8 rows", "tailNum: 2048 bytes"),
        *(
            "tailNum=2048 / other=3",
            "tailNum: 2048 | k: 3",
            "tailNum 2048 m 3",
            "GetTilingKey: tailNum=2048",
            "tailNum=2048 (8 KB)",
        ),
        *("tailNum=2048\nrows * tailNum = 4096", "tailNum=2048\ntailNum-1 = 2047", "tailNum=2048\nmax tail num: 9"),
    ],
)
def test_a_field_is_read_however_it_is_logged(text):
    assert read_tiling(text, NAMES).fields == {"tailNum": 2048}


@pytest.mark.parametrize("name", ["tailNum", "ends", "blockDim", "Tiling Key"])
@pytest.mark.parametrize(
    "value",
    [
        *("8*2", "8 * 2", "2048+16", "8 - 1", "8-1", "8/2", "1<<4", "2**4", "2^4", "8 x 2", "8x2", "8\u00d72", "8²"),
        *("(8)*2", "8*(1+1)", "8 * rows", "8|16", "8%3", "50%", "2K", "2 KB", "2万", "2,048", "2 048", "20'48", "1..4"),
        *("8 -> 16", "16//2", "8:2", "rows", "1,2K", "8*\n2", "[8*2]"),
    ],
)
def test_a_value_is_never_cut_short(name, value):
    with pytest.raises(vizkit.InputError, match=f"{name} on line 2"):
        read_tiling(f"total=8\n{name}={value}\n", NAMES)


@pytest.mark.parametrize("text", ["tailNum 2K", "tailNum,2K", "tailNum(8*2)", "tailNum 8*2", "tailNum is 2K"])
def test_an_unreadable_value_is_not_taken_for_a_missing_one(text):
    with pytest.raises(vizkit.InputError, match="tailNum on line 2"):
        read_tiling(f"total=8\n{text}", NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "Block Dim: 4\nTiling Key is:7",
        "[blockDim]: 4 [tilingKey]: 7",
        "SetBlockDim(4); SetTilingKey(7);",
        "used core num: 3, block dim: 4, tiling-key=7",
        '{"Block Dim": 4, "Tiling Key": 7}',
    ],
)
def test_launch_values_may_be_several_words(text):
    found = read_tiling(text, NAMES)
    assert (found.launch, found.fields, found.unknown) == ({"block_dim": 4, "key": 7}, {}, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_log_file_in_any_usual_encoding(tmp_path, encoding):
    (tmp_path / "t.log").write_text("切分 slideSize\uff1a16\r\n", encoding)
    assert vizkit.plan("segsum", x="1x2x8:fp32", tiling=tmp_path / "t.log").fields["slideSize"] == 16


@pytest.mark.parametrize(("text", "value"), [("2'048", 2048), ("8u", 8), ("0.5f", 0.5), ("0x1f", 31), ("8²", "8²")])
def test_a_scalar_may_be_a_cpp_literal(text, value):
    assert read_scalar(text) == value


def test_a_shape_may_have_digit_separators_but_no_power():
    assert parse_shape("{8, 2'048}") == (8, 2048)
    with pytest.raises(vizkit.InputError):
        parse_shape("8²")
