"""A folder's golden.py as its reference, called as the vendor's test kit calls it."""

import inspect
import runpy
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from vizkit.cpp.folders.definitions import soc_of
from vizkit.errors import CodeError, InputError
from vizkit.launching.folders.attributes import zero_of
from vizkit.launching.folders.tiled import FolderTiled, Slot
from vizkit.launching.jobs import Job
from vizkit.launching.reference_results import by_tensor

_OWN_REFERENCE = "give a NumPy function of your own, as in --reference my.py:expected"


def golden_function(file: Path, operator: str) -> Callable[..., Any]:
    """The file is run afresh each time, so an edit is never missed."""
    with _blaming(file):
        names = runpy.run_path(str(file))
    functions = names.get("__golden__", {}).get("kernel", {})
    spec = names["__spec__"] or {}  # the vendor's table of classes has the name of Python's own variable
    classes = {key: name for key, name in spec.items() if not key.startswith("aclnn")}
    function = names.get(_entry(functions, operator)) or getattr(names.get(_entry(classes, operator)), "golden", None)
    if not callable(function):
        raise InputError(
            f'{file} names no function for {operator}. Add __golden__ = {{"kernel": {{"{operator}": "FUNCTION"}}}}, '
            f"or {_OWN_REFERENCE}."
        )
    return function


def golden_outputs(file: Path, job: Job, tiled: FolderTiled, arrays: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """Inputs go by position, and attributes and facts about the launch by keyword."""
    function = golden_function(file, job.operator)
    # Some golden functions work in place.
    inputs = [_shaped_like(slot, [arrays[name].copy() for name in slot.specs]) for slot in tiled.input_slots]
    keywords = _facts(job, tiled)
    for attribute in tiled.definition.attributes:
        value = job.attributes.get(attribute.name)
        keywords[attribute.name] = zero_of(attribute) if value is None else value
    parameters = inspect.signature(function).parameters
    if not any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
        keywords = {name: value for name, value in keywords.items() if name in parameters}
    with _blaming(file):
        result = function(*inputs, **keywords)
    outputs = {slot.name: _shaped_like(slot, list(slot.specs)) for slot in tiled.output_slots or tiled.input_slots}
    return by_tensor(result, outputs, outputs)


def _entry(table: Mapping[str, str], operator: str) -> str:
    """An only entry serves whatever it is called, since `AvgPool3D` has several spellings in snake case."""
    return next(iter(table.values())) if len(table) == 1 else table.get(operator, "")


def _shaped_like(slot: Slot, members: Sequence[Any]) -> Any:
    """None for an absent tensor, a list for a list, and otherwise the only member."""
    if not members:
        return None
    return list(members) if slot.definition.kind == "dynamic" else members[0]


def _facts(job: Job, tiled: FolderTiled) -> dict[str, Any]:
    short_name = "Ascend" + soc_of(job.chip).removeprefix("ascend").upper()
    facts: dict[str, Any] = {"full_soc_version": job.chip.name, "short_soc_version": short_name, "testcase_name": ""}
    for side, slots in (("input", tiled.input_slots), ("output", tiled.output_slots)):
        dtypes = [_shaped_like(slot, [spec.dtype.name for spec in slot.specs.values()]) for slot in slots]
        shapes = [_shaped_like(slot, [spec.shape for spec in slot.specs.values()]) for slot in slots]
        formats = [slot.format for slot in slots]
        facts |= {f"{side}_dtypes": dtypes, f"{side}_shapes": shapes, f"{side}_ori_shapes": shapes}
        facts |= {f"{side}_formats": formats, f"{side}_ori_formats": formats}
    return facts


@contextmanager
def _blaming(file: Path) -> Iterator[None]:
    """An exception becomes a sentence, at the last line of the file that it passed."""
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(file)]
        place = f"{file.name}:{lines[-1]}" if lines else file.name
        if isinstance(error, ModuleNotFoundError) and error.name:
            package = error.name.partition(".")[0]
            raise InputError(
                f"{place} needs the Python package {package}, which is not installed. Install it, or {_OWN_REFERENCE}."
            ) from None
        raise CodeError(f"{place} raised {''.join(traceback.format_exception_only(error)).strip()}") from error
