import numpy as np
import pytest

import vizkit
from tests.launching.folders.operators import codes, operator, run
from vizkit.cpp.folders.operator_folder import OperatorFolder

NAMED = "__golden__ = {'kernel': {'any_spelling': 'golden'}}\n"


@pytest.fixture
def write_golden(tmp_path, monkeypatch):
    """A copy of the folder would cost a build, so only its golden.py is replaced."""
    monkeypatch.setattr(OperatorFolder, "golden_file", tmp_path / "golden.py")
    return (tmp_path / "golden.py").write_text


def test_it_is_not_even_loaded_unless_asked_for(write_golden):
    write_golden("import no_such_package")
    assert not run("AddBias", x="100:fp32").expected
    with pytest.raises(vizkit.InputError, match=r"golden\.py:1 needs the Python package no_such_package"):
        run("AddBias", x="100:fp32", reference="golden")


def test_it_gets_inputs_by_position_and_the_rest_by_keyword(write_golden):
    write_golden(
        NAMED + "def golden(members, *, factor, output_dtypes, short_soc_version):\n"
        "    assert (output_dtypes, short_soc_version) == ([['float32', 'float32']], 'Ascend910B')\n"
        "    members[0] *= factor\n"
        "    return [members[0], members[1] * factor]\n"
    )
    trace = run("ScaleList", x=[np.float32([1, 2]), np.float32([5])], factor=2, reference="golden")
    assert {name: each.tolist() for name, each in trace.expected.items()} == {"y_0": [2, 4], "y_1": [10]}
    assert trace.inputs["x_0"].tolist() == [1, 2]


def test_a_class_serves_too_and_a_wrong_result_is_found(write_golden):
    write_golden("__spec__ = {'add_bias': 'S', 'aclnnAddBias': 'T'}\nclass S:\n    def golden(x, bias): return [x]")
    assert codes(run("AddBias", x="100:fp32", reference="golden")) == ["mismatch"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (NAMED + "def golden(x, bias):\n    import no_such.part", r"golden\.py:3 needs the Python package no_such,"),
        (NAMED + "def golden(x, bias):\n    return 1 / 0", r"golden\.py:3 raised ZeroDivisionError"),
        ("def golden(x): pass", "names no function for add_bias"),
    ],
)
def test_its_faults_are_told_at_their_line(write_golden, text, said):
    write_golden(text)
    with pytest.raises(vizkit.InputError, match=said):
        codes(run("AddBias", x="100:fp32", reference="golden"))


def test_a_later_reference_replaces_it():
    judged = operator("AddBias").with_reference("golden")
    assert codes(vizkit.run(judged, x="100:fp32", reference=lambda x: x)) == ["mismatch"]


def test_an_import_inside_its_function_fails_before_the_launch(write_golden, monkeypatch):
    write_golden(NAMED + "def golden(x, bias):\n    import no_such_package")
    monkeypatch.setattr("vizkit.launching.running.launch_either", lambda *_, **__: pytest.fail("it was launched"))
    with pytest.raises(vizkit.InputError, match="needs the Python package no_such_package"):
        run("AddBias", x="100:fp32", reference="golden")
