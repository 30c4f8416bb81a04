"""An instruction in plain English.

In a caption, {dst} stands for the bytes of the operand of that name, {dst.name} for its buffer and {dst.memory}
for its memory. {scalar} is the scalar's value, and {lanes} counts the first result's lanes, as in "64 lanes". $dtype is
the form's parameter of that name. A caption that needs more is a function of the form, which returns such a text.
"""

import re
from collections.abc import Callable, Collection
from string import Template

from vizkit.inputs.value_text import counted
from vizkit.isa.form import Form

Caption = str | Callable[[Form], str]

_FIELD = re.compile(r"\{(\w+)(?:\.(name|memory))?\}")


def writes(action: str) -> str:
    """The usual caption of a computation, from its first half."""
    return action + ", and writes {lanes} to {dst}."


def check_caption(name: str, caption: Caption, roles: Collection[str]) -> None:
    for field, _ in _FIELD.findall(caption) if isinstance(caption, str) else ():
        if field not in (*roles, "lanes", "scalar"):
            raise TypeError(f"The caption of {name} mentions {{{field}}}, which is not one of its operands.")


def numbered(caption: Caption, form: Form) -> str:
    """The caption of this form, with operands by their positions."""
    roles = [operand.role for operand in form.operands]

    def fill(field: re.Match[str]) -> str:
        if field[1] == "scalar":
            return field[0]
        if field[1] == "lanes":
            return counted(form.operands[form.results[0]].lanes, "lane")
        return f"{{{field[2] or 'place'}{roles.index(field[1])}}}"

    text = Template(caption).substitute(form.params) if isinstance(caption, str) else caption(form)
    return _FIELD.sub(fill, text)
