"""The operator folders that tests share. Comments in each say what it computes and how its tiler goes wrong."""

import shutil
from pathlib import Path

SCALE_ROWS = Path(__file__).parents[1] / "examples/scale_rows"
SAMPLES = Path(__file__).parent / "cpp/folders/samples"

# Laid out like ops-math, with a folder for each operator.
REPOSITORY = SAMPLES / "repository"
ADD_BIAS = REPOSITORY / "math/add_bias"
SCALE_LIST = REPOSITORY / "lists/scale_list"
# Laid out as msopgen does it, with AddInto, Shift, SumAll and TakeFirst in one folder.
PROJECT = SAMPLES / "project"

SCALE_ROWS_TILER = SCALE_ROWS / "op_host/scale_rows_tiling.cpp"
ADD_BIAS_TILER = ADD_BIAS / "op_host/add_bias_tiling.cpp"
SCALE_LIST_TILER = REPOSITORY / "lists/list_utils/op_host/list_tiling.cpp"


def line_of(file, text):
    """The number of the one line that has this text."""
    (number,) = [number for number, line in enumerate(file.read_text().splitlines(), 1) if text in line]
    return number


def place_of(file, text):
    """That line as messages name it, such as `add_bias_tiling.cpp:31`."""
    return f"{file.name}:{line_of(file, text)}"


def copied(folder, into):
    """A copy of an operator's folder to edit. An operator of the repository brings the repository with it."""
    whole = REPOSITORY if folder.is_relative_to(REPOSITORY) else folder
    return shutil.copytree(whole, into / whole.name) / folder.relative_to(whole)


def edit(file, old, new):
    """Replace the one occurrence of `old`."""
    text = file.read_text()
    assert text.count(old) == 1
    file.write_text(text.replace(old, new))
