"""The high-level library, under pyasc's names. docs/library.md describes it."""

# ruff: noqa: F401  (every name here is public)
import typing as _typing

from vizkit.asc.adv.declared import *  # noqa: F403
from vizkit.asc.library import log
from vizkit.asc.library_steps import pop_stack_buffer
from vizkit.asc.sorting import concat, extract
from vizkit.asc.unmodelled import refusal as _refusal

if not _typing.TYPE_CHECKING:  # a type checker should still catch a typo

    def __getattr__(name: str) -> _typing.NoReturn:
        names = [each for each, value in globals().items() if type(value) is not type(_typing)]
        raise _refusal("asc.adv", name, names)
