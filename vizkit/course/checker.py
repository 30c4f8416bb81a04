"""Tries a reader's answer on an exercise's cases, and stops at the first that fails."""

import os
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from vizkit.analysis.words import counted
from vizkit.api.functions import check
from vizkit.api.trace import Trace
from vizkit.course.replies import Reply
from vizkit.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_MOST_FINDINGS = 2


@dataclass(frozen=True)
class Case:
    """One trial. `run` takes the reader's answers, and `demand` says what is wrong with its result, or None.

    A result that is a Trace must also be free of findings, except those `tolerated`, such as "warning misaligned".
    """

    label: str
    run: Callable[..., Any]
    demand: Callable[[Any], str | None] | None = None
    tolerated: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Exercise:
    """`answers` names what `check` takes, as both the starter and solutions/NAME.py call them."""

    name: str
    answers: tuple[str, ...]
    cases: Sequence[Case]
    hints: tuple[str, ...]

    def check(self, *answers: Any, strict: bool = False) -> Reply:
        """Whether the answer is right. A wrong one raises only with `strict`, or where VIZKIT_STRICT=1."""
        __tracebackhide__ = True
        if len(answers) != len(self.answers):
            raise InputError(f"Write {self._call}.check({', '.join(self.answers)}).")
        for passed, case in enumerate(self.cases):
            problem, trace = _attempt(case, answers)
            if problem:
                headline = f"Not yet: case {passed + 1} of {len(self.cases)} fails ({case.label})."
                if strict or os.environ.get("VIZKIT_STRICT") == "1":
                    raise AssertionError(f"{self.name}. {headline}\n{problem}")
                return Reply(headline, f"{problem}\n\nStuck? Run {self._call}.hint(1)", "unsolved", trace)
        labels = "; ".join(case.label for case in self.cases)
        return Reply("Solved.", f"{counted(len(self.cases), 'case')} passed: {labels}.", "solved")

    def hint(self, number: int = 1) -> Reply:
        """Hints count from 1, and each gives more away."""
        if number not in range(1, len(self.hints) + 1):
            raise InputError(f"{self.name} has hints 1 to {len(self.hints)}. After them, run {self._call}.solution()")
        more = f"hint({number + 1})" if number < len(self.hints) else "solution()"
        text = f"{self.hints[number - 1]}\n\nStill stuck? Run {self._call}.{more}"
        return Reply(f"Hint {number} of {len(self.hints)}", text)

    def solution(self) -> Reply:
        """One right answer, as source text."""
        source = (Path(__file__).with_name("solutions") / f"{self.name}.py").read_text("utf-8")
        return Reply(f"One solution. Paste it over the starter, and keep the {self._call}.check line.", source)

    @property
    def _call(self) -> str:
        return f'exercise("{self.name}")'

    def __repr__(self) -> str:
        return f"<Exercise {self.name}: .check({', '.join(self.answers)}), .hint(1), .solution()>"


def distinct(shape: int | tuple[int, ...], dtype: Any = np.float32, seed: int = 0) -> np.ndarray:
    """1, 2, 3, ... in a shuffled order, so that a misplaced element cannot be right by luck."""
    return np.random.default_rng(seed).permutation(np.arange(1, np.prod(shape) + 1)).reshape(shape).astype(dtype)


def _attempt(case: Case, answers: Sequence[Any]) -> tuple[str | None, Trace | None]:
    """What is wrong, and the run to draw."""
    trace = None
    try:
        result = case.run(*answers)
        if isinstance(result, Trace):
            trace = result
            if findings := [text for text in map(str, check(trace)) if not text.startswith(case.tolerated)]:
                rest = len(findings) - _MOST_FINDINGS
                more = [f"The player below lists {counted(rest, 'more finding')}."] * (rest > 0)
                return "\n\n".join([*findings[:_MOST_FINDINGS], *more]), trace
        return case.demand(result) if case.demand else None, trace
    except Exception as error:  # a half-written answer may raise anything, and "Run All" must go on
        return _raised(error), trace


def _raised(error: Exception) -> str:
    """The error at the reader's own line, without the traceback through vizkit."""
    frames = [each for each in traceback.extract_tb(error.__traceback__) if not _is_a_library(each.filename)]
    place = [f"  line {frame.lineno}, in {frame.name}   {frame.line}" for frame in frames[-1:]]
    notes = [f"  {note}" for note in getattr(error, "__notes__", ())]
    return "\n".join([f"{type(error).__name__}: {error}", *place, *notes])


def _is_a_library(file: str) -> bool:
    return _PACKAGE in Path(file).parents or "site-packages" in Path(file).parts
