"""What a program did."""

from dataclasses import dataclass, field
from typing import NamedTuple

from vizkit.errors import InputError
from vizkit.inputs.limits import HOST_SECONDS, LAUNCHES
from vizkit.trace import Recording


class ProgramStopped(BaseException):
    """Why a program may not go on. A script's `except Exception` does not catch it."""


class Launch(NamedTuple):
    recording: Recording
    place: str  # the file and line that launched it


@dataclass
class Outcome:
    launches: list[Launch] = field(default_factory=list)
    status: int | None = None  # None unless it ended by itself
    problems: list[str] = field(default_factory=list)  # of the host's side; each launch has its own findings
    refusal: InputError | None = None  # of a launch that cannot be traced, which ends the program

    def admit_launch(self) -> None:
        if (count := len(self.launches) + 1) > LAUNCHES.value:
            raise ProgramStopped(LAUNCHES.exceeded(count, "The program makes at least", "Does a loop never end?"))

    def report(self, problem: str) -> None:
        if problem not in self.problems:
            self.problems.append(problem)


def hang_text(place: str | None) -> str:
    where = f" at {place}" if place else ""
    return (
        f"The program was stopped{where}, after {HOST_SECONDS.value:,} s outside its launches. Does a loop never end? "
        f"To allow more, set the environment variable {HOST_SECONDS.variable}."
    )
