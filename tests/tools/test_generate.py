"""The generated files match the declarations, and the hand-written calls agree with theirs."""

import inspect
from operator import attrgetter

import pytest

from tools.generate import generated
from vizkit import asc
from vizkit.isa import INSTRUCTIONS, Trait
from vizkit.isa.binding import Binding, Lanes, python_name
from vizkit.isa.parts import Wiring


@pytest.mark.parametrize("path", generated(), ids=lambda path: path.name)
def test_a_generated_file_is_up_to_date(path):
    assert path.read_text("utf-8") == generated()[path], "Run `make generate`."


def test_every_instruction_that_computes_has_a_binding():
    computing = [each for each in INSTRUCTIONS.values() if each.wiring is not Wiring.NONE]
    assert [each.name for each in computing if each.binding is None and not each.has(Trait.TRANSFERS)] == []


@pytest.mark.parametrize("name", [name for name, each in INSTRUCTIONS.items() if each.binding])
def test_python_takes_the_declared_parameters_in_order(name):
    binding = INSTRUCTIONS[name].binding
    taken = list(inspect.signature(attrgetter(python_name(name, binding))(asc)).parameters)
    has_several_forms = taken == ["arguments", "named"]
    if isinstance(binding, Binding) and not has_several_forms:
        lanes = ["count", "repeat_times", "repeat_params", "is_set_mask"]
        declared = [lanes if isinstance(each, Lanes) else [each.name] for each in binding.python_order]
        names = [name for group in declared for name in group]
        assert taken[: len(names)] == names
