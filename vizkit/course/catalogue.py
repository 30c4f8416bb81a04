"""Finds the exercises: each module of `exercises` lists those of one lesson."""

import functools
import importlib
import pkgutil

from vizkit.course import exercises
from vizkit.course.checker import Exercise
from vizkit.errors import InputError, nearest


@functools.cache
def catalogue() -> dict[str, Exercise]:
    names = [module.name for module in pkgutil.iter_modules(exercises.__path__)]
    lessons = [importlib.import_module(f"{exercises.__name__}.{name}") for name in names]
    return {each.name: each for lesson in lessons for each in lesson.EXERCISES}


def exercise(name: str) -> Exercise:
    """One exercise of the course. It has `check(answer)`, `hint(number)` and `solution()`."""
    if name not in catalogue():
        raise InputError(f"There is no exercise {name!r}. {nearest(name, catalogue())}")
    return catalogue()[name]
