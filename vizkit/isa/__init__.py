"""What each instruction does to bytes, and which source lanes feed which result lanes.

A call is a plain tuple: the instruction's name, then everything that shapes it except its addresses and its scalar.
`build` turns a call into a Form. Saved traces hold calls, so a builder's arguments are part of the file format:
add new ones last, with defaults.
"""

from vizkit.isa import (  # noqa: F401  (each defines its instructions)
    cast,
    compare,
    control,
    copies,
    elementwise,
    gather_mask,
    library,
    rearrange,
    reduce,
)
from vizkit.isa.form import Call, Feed, Form, Operand, Place, build
from vizkit.isa.layout import Bursts, Layout, Listed
from vizkit.isa.memory import Mark, Memory

__all__ = ["Bursts", "Call", "Feed", "Form", "Layout", "Listed", "Mark", "Memory", "Operand", "Place", "build"]
