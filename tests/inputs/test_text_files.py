import pytest

from vizkit.inputs.text_files import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text",
    ["", "8 5", "// 核数\n", "// 获取当前核的索引\n", "\x1b[31mtail: 8\x1b[0m\n", "int a = 1;\n" * 800 + "// 尾块\n"],
    ids=range(6),
)
def test_text_is_read_as_it_was_written(tmp_path, text, encoding):
    (tmp_path / "file").write_text(text, encoding, newline="\r\n")
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize(("text", "encoding"), [("\uff0ca", "utf-8"), ("// café \nint a;", "latin-1")])
def test_short_texts_that_are_easily_mistaken(tmp_path, text, encoding):
    (tmp_path / "file").write_text(text, encoding)
    assert read_text(tmp_path / "file") == text
