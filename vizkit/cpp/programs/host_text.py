"""A preprocessed file as its host program sees it, with kernels that only report their arguments."""

import json
from collections.abc import Iterator, Sequence

from vizkit.cpp.source.edits import Edit, blank, edited, emptied
from vizkit.cpp.source.headings import DEVICE_MARK, GLOBAL_MARK, Heading, heading_of
from vizkit.cpp.source.tokens import Declaration, Token, declarations, spelled, tokenize
from vizkit.cpp.source.unit import Unit
from vizkit.errors import InputError

_RUNTIME = "::vizkit::program"


class HostText:
    def __init__(self, unit: Unit) -> None:
        self._unit, self._tokens = unit, tokenize(unit.text, unit.users_spans)
        self._declarations = list(declarations(self._tokens))
        headings = [heading for each in self._declarations if each.body and (heading := heading_of(each))]
        self._defined = [each for each in headings if each.is_kernel]
        self.kernels = [each for each in self._defined if not each.is_instance]

    def whole(self) -> Unit:
        edits = [*emptied(self._unit, self._declarations, _only_on_device), *self._launches(self._tokens)]
        for heading in self._defined:
            edits += self._reporting(heading)
        return edited(self._unit, edits)

    def _reporting(self, kernel: Heading) -> Iterator[Edit]:
        declaration = kernel.declaration
        assert declaration.body is not None
        if kernel.is_instance:  # the template reports for it, and the kernel's own build finds it again
            yield blank(self._unit, declaration.start, declaration.end)
            return
        calls = [f'ask("kernel", uint64_t({self.kernels.index(kernel)}))']
        for each in kernel.template:
            wrapper = "Type" if each.type in ("typename", "class") else "Value"
            calls.append(f"template_argument<{_RUNTIME}::{wrapper}<{each.name}>>()")
        for at, each in enumerate(kernel.parameters):
            calls.append("argument((void*)0)" if each.name == f"unnamed_{at}" else f"argument({each.name})")
        emptied_body = blank(self._unit, declaration.body.start + 1, declaration.body.end - 1)
        yield emptied_body._replace(text="".join(f"{_RUNTIME}::{call};" for call in calls) + emptied_body.text)

    def _launches(self, tokens: Sequence[Token]) -> Iterator[Edit]:
        """`kernel<<<blocks, ...>>>(arguments)` becomes `kernel(arguments), launch(blocks, ...)`."""
        for at, token in enumerate(tokens):
            yield from self._launches(token.inside)
            if token.text != "<<<":
                continue
            file, line = self._unit.place(token.start)
            words = [each.text for each in tokens]
            end = next((end for end in range(at, len(words)) if words[end : end + 4] == [">", ">", ">", "("]), None)
            if end is None:
                raise InputError(f"{file.name}:{line}: write a launch as kernel<<<blocks, nullptr, stream>>>(...).")
            arguments, place = tokens[end + 3], f"{json.dumps(file.name, ensure_ascii=False)}, {line}"
            yield blank(self._unit, token.start, arguments.start)
            yield Edit(arguments.end, arguments.end, f", {_RUNTIME}::launch({place}, {spelled(tokens[at + 1 : end])})")


def _only_on_device(function: Declaration) -> bool:
    marks = (DEVICE_MARK, "__simd_vf__", "__simd_callee__", "__simt_vf__", "__simt_callee__")
    return function.has(*marks) and not function.has(GLOBAL_MARK)


def has_main(text: str) -> bool:
    """By a file's own text, before any preprocessing."""
    headings = (heading_of(each) for each in declarations(tokenize(text)) if each.body)
    return any(each and each.qualified_name == "main" for each in headings)
