import nbformat
import pytest
from nbclient.exceptions import CellExecutionError

from vizkit.course.execute import execute_notebook


def write_notebook(path, *sources):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources]), path)
    return path


def test_outputs_are_stored_and_a_second_run_changes_no_byte(tmp_path):
    path = write_notebook(
        tmp_path / "lesson.ipynb",
        "print(6 * 7, flush=True); print('done')",
        "import ipywidgets; ipywidgets.IntSlider(3)",
    )
    assert execute_notebook(path)
    stored = path.read_bytes()
    printed, slider = (cell.outputs for cell in nbformat.read(path, as_version=4).cells)
    assert [output.text for output in printed] == ["42\ndone\n"]
    assert [output.data for output in slider] == [{"text/plain": "IntSlider(value=3)"}]

    assert not execute_notebook(path)
    assert path.read_bytes() == stored


def test_a_failing_notebook_is_left_alone(tmp_path):
    path = write_notebook(tmp_path / "lesson.ipynb", "print('fine')", "1 / 0")
    before = path.read_bytes()
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        execute_notebook(path)
    assert path.read_bytes() == before
