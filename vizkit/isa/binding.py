"""How a kernel calls an instruction. The Python function and the C++ overloads are both written from this.

The call that reaches the builder holds the instruction's name, a dtype's name for each type variable (T, then U), and
then what each parameter adds, in the parameters' order.
"""

import re
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from typing import NamedTuple

TYPE_VARIABLES = ("T", "U")


@dataclass(frozen=True)
class Tensor:
    """A LocalTensor. If it is optional, it adds to the call whether it was given."""

    name: str
    dtype: str = "T"  # a type variable, or the name of the only dtype that it may have
    optional: bool = False


@dataclass(frozen=True)
class Scalar:
    """The event's scalar. It adds nothing to the call."""

    name: str
    dtype: str = "T"


@dataclass(frozen=True)
class Number:
    """A whole number. It adds itself, or None if it is optional and was left out."""

    name: str
    optional: bool = False


@dataclass(frozen=True)
class Flag:
    """A bool that is False unless given. After `Lanes`, only C++'s repeat form takes one that is no template flag."""

    name: str
    template: bool = False


@dataclass(frozen=True)
class Choice:
    """A member of an enumeration that both languages have under this name. It adds the member's name."""

    name: str
    enumeration: str


class Field(NamedTuple):
    name: str
    dtype: str
    default: int
    constructor_dtype: str = ""  # where C++'s constructor takes a narrower type than the field has


@dataclass(frozen=True)
class Struct:
    """A parameter or tiling struct, which both languages get. It adds the tuple of its fields' values."""

    name: str
    type_name: str
    fields: tuple[Field, ...]
    reserved: tuple[Field, ...] = ()  # C++ kernels may set these, and they change nothing


@dataclass(frozen=True)
class Lanes:
    """A count, or a mask with repeats and strides. It adds an Extent."""

    strides: str  # "BinaryRepeatParams" or "UnaryRepeatParams"


Parameter = Tensor | Scalar | Number | Flag | Choice | Struct | Lanes
BINARY_LANES, UNARY_LANES = Lanes("BinaryRepeatParams"), Lanes("UnaryRepeatParams")


class Pairing(Enum):
    """Which dtypes the call starts with."""

    BY_VARIABLE = auto()  # one for each type variable
    SAME_TWICE = auto()  # the result's and the sources', which must be equal
    MAY_WIDEN = auto()  # the same two, where float16 sources may also go into float32


@dataclass(frozen=True)
class Binding:
    """An ordinary signature, with its parameters in C++'s order."""

    parameters: tuple[Parameter, ...]
    _: KW_ONLY
    python: str = ""  # where it is not the instruction's name in snake case
    other_names: tuple[str, ...] = ()  # that C++ has for it
    pairing: Pairing = Pairing.BY_VARIABLE
    python_by_hand: bool = False  # only the C++ is written from this

    @property
    def tensors(self) -> list[Tensor]:
        return [each for each in self.parameters if isinstance(each, Tensor)]

    @property
    def type_variables(self) -> list[str]:
        return [variable for variable in TYPE_VARIABLES if any(each.dtype == variable for each in self.tensors)]

    @property
    def python_order(self) -> list[Parameter]:
        """As in pyasc, optional tensors follow the other parameters, and flags come last."""

        def rank(parameter: Parameter) -> int:
            if isinstance(parameter, Flag):
                return 3
            if isinstance(parameter, Tensor) and parameter.optional:
                return 2
            return 1 if is_optional(parameter) or isinstance(parameter, Lanes) else 0

        return sorted(self.parameters, key=rank)


@dataclass(frozen=True)
class ByHand:
    """A signature that `Binding` cannot express, so `asc` and the headers each spell it out."""

    arguments: str  # as the manual lists them
    python: str = ""


def is_optional(parameter: Parameter) -> bool:
    return isinstance(parameter, Tensor | Number) and parameter.optional


def python_name(name: str, binding: Binding | ByHand) -> str:
    return binding.python or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
