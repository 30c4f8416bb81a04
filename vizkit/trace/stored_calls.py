"""A call in a .vkt file: its instruction, and its arguments under the names that the builder gives them."""

from functools import cache
from typing import Any

from vizkit.isa import INSTRUCTIONS, Call
from vizkit.trace.named_fields import UnknownNameError, fields_from_json, to_json


def store_call(call: Call) -> dict[str, Any]:
    name, *values = call
    bound, types = INSTRUCTIONS[name].arguments.bind(*values), _argument_types(name)
    bound.apply_defaults()
    arguments = {argument: to_json(value, types[argument]) for argument, value in bound.arguments.items()}
    return {"instruction": name, "arguments": arguments}


def load_call(entry: dict[str, Any]) -> Call:
    name = entry["instruction"]
    if name not in INSTRUCTIONS:
        raise UnknownNameError(f"the instruction {name!r}")
    # A kernel may have given None for False, or for a number that the instruction ignores.
    arguments = fields_from_json(entry["arguments"], _argument_types(name), name, loose=True)
    bound = INSTRUCTIONS[name].arguments.bind(**arguments)
    bound.apply_defaults()
    return name, *bound.args


@cache
def _argument_types(name: str) -> dict[str, Any]:
    return {argument: parameter.annotation for argument, parameter in INSTRUCTIONS[name].arguments.parameters.items()}
