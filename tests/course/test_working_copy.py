import nbformat
import pytest
from nbformat.sign import NotebookNotary

from vizkit.course.working_copy import Outcome, update_working_copy


def write_notebook(path, source):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)]), path)
    return path


def is_trusted(path):
    return NotebookNotary().check_signature(nbformat.read(path, as_version=4))


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))
    return write_notebook(tmp_path / "lesson.ipynb", "first = 'release'")


@pytest.fixture
def copy(lesson, tmp_path):
    folder = tmp_path / "my course" / "copy"
    assert update_working_copy(folder, [lesson]) == {"lesson.ipynb": Outcome.COPIED}
    return folder / lesson.name


def test_a_fresh_copy_is_the_original_and_is_trusted(lesson, copy):
    assert copy.read_bytes() == lesson.read_bytes()
    assert is_trusted(copy)
    assert update_working_copy(copy.parent, [lesson]) == {"lesson.ipynb": Outcome.UNCHANGED}


def test_an_edited_copy_survives_a_new_release_and_is_not_signed_for_the_reader(lesson, copy):
    mine = write_notebook(copy, "my = 'answer'").read_bytes()
    write_notebook(lesson, "second = 'release'")
    for _ in range(2):
        assert update_working_copy(copy.parent, [lesson]) == {"lesson.ipynb": Outcome.KEPT}
    assert copy.read_bytes() == mine
    assert not is_trusted(copy)


def test_an_untouched_copy_follows_a_new_release(lesson, copy):
    write_notebook(lesson, "second = 'release'")
    assert update_working_copy(copy.parent, [lesson]) == {"lesson.ipynb": Outcome.UPDATED}
    assert copy.read_bytes() == lesson.read_bytes()


def test_a_renamed_copy_is_kept_and_replaced(lesson, copy):
    mine = write_notebook(copy, "my = 'answer'").rename(copy.with_name("mine.ipynb"))
    assert update_working_copy(copy.parent, [lesson]) == {"lesson.ipynb": Outcome.COPIED}
    assert "answer" in mine.read_text()
