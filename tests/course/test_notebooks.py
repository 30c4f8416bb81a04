"""What nbval would pass in silence."""

import re

import nbformat
import pytest

from vizkit.course.working_copy import course_notebooks


@pytest.fixture(params=course_notebooks(), ids=lambda path: path.stem)
def path(request):
    return request.param


@pytest.fixture
def code_cells(path):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


def test_the_course_opens_with_the_tour():
    assert course_notebooks()[0].name == "00_tour.ipynb"


def test_every_cell_was_run_once_in_order_and_none_is_exempt(code_cells):
    assert [cell.execution_count for cell in code_cells] == list(range(1, len(code_cells) + 1))
    assert not [cell.source for cell in code_cells if "NBVAL_" in cell.source]


def test_a_picture_comes_by_the_second_code_cell_even_untrusted(code_cells):
    assert any("image/png" in output.get("data", {}) for cell in code_cells[:2] for output in cell.outputs)


def test_the_file_is_small_and_holds_nothing_of_the_machine_that_ran_it(path):
    text = path.read_text(encoding="utf-8")
    assert path.stat().st_size < 2_000_000
    assert not re.findall(r"ipykernel_\d+|site-packages|jupyter\.widget-(?:state|view)", text)
