"""A declaration is whole, its forms keep to it, and no check or view needs an instruction's name."""

import ast
from pathlib import Path

import pytest

import vizkit
from tests.isa import two_results
from vizkit.isa import INSTRUCTIONS, Instruction
from vizkit.isa.declaration import declare
from vizkit.isa.parts import Overlap, Use
from vizkit.machine.chips import FAMILIES
from vizkit.machine.dtypes import DTYPES


@pytest.mark.parametrize("part", two_results.PARTS)
def test_a_missing_part_is_an_error(part):
    others = {name: value for name, value in two_results.PARTS.items() if name != part}
    for given in (others, others | {part: None}):
        with pytest.raises(TypeError, match=part):
            Instruction(**given)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"overlap": {"src0": Overlap.APART}}, "needs an overlap rule for each of src"),
        ({"caption": "reverses {source}."}, "mentions {source}, which is not one of its operands"),
        ({"build": lambda rules, rows: None}, "needs a type for rows"),
    ],
)
def test_a_part_that_does_not_fit_is_an_error(changed, message):
    with pytest.raises(TypeError, match=message):
        Instruction(**two_results.PARTS | changed)


def test_a_name_is_declared_once():
    with pytest.raises(TypeError, match="Add is declared twice"):
        declare(INSTRUCTIONS["Add"])


def test_a_form_must_keep_to_its_declaration():
    operands = two_results.PARTS["operands"] | {"sums": Use.SOURCE}
    with two_results.declared(operands=operands), pytest.raises(Exception, match="does not declare an operand sums"):
        two_results.run()


def test_declared_dtypes_exist():
    for instruction in INSTRUCTIONS.values():
        assert {name for family in FAMILIES for name in instruction.dtypes.on(family)} <= set(DTYPES), instruction.name


@pytest.mark.parametrize("package", ["analysis", "views"])
def test_no_check_or_view_knows_an_instruction_by_name(package):
    paths = list((Path(vizkit.__file__).parent / package).rglob("*.py"))
    assert paths
    for path in paths:
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert not {node.value for node in nodes if isinstance(node, ast.Constant)} & INSTRUCTIONS.keys(), path.name
