"""The error that bad input raises, and the kinds of it that a sweep tells apart."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """A value that vizkit cannot use. The message names it, the rule it breaks and the fix."""


class RefusedInputError(InputError):
    """A user's tiler does not take this input, or the input cannot be read. The kernel is not to blame."""


class LimitError(InputError):
    """The job is sound, but larger than a limit allows."""


class CodeError(InputError):
    """A kernel, tiler or reference was given an input that it takes, and did something that leaves no trace."""


def nearest(word: object, choices: Iterable[str]) -> str:
    """A sentence that offers the choices closest to a word, or all of them if none is close."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = difflib.get_close_matches(str(word).lower()[:100], by_lower, n=3, cutoff=0.5)
    if close:
        return f"Did you mean {' or '.join(by_lower[choice] for choice in close)}?"
    return f"Choose from: {', '.join(by_lower.values())}."
