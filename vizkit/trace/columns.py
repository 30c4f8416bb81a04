"""The large tables: one NumPy array a field.

An *origin* says which scalar reads a number was computed from: 0 for none, n > 0 for hit n - 1,
and n < 0 for both origins of join -n - 1.
"""

from typing import NamedTuple

import numpy as np

from vizkit.machine.dtypes import DTYPES


class EventColumns(NamedTuple):
    form: np.ndarray
    source: np.ndarray
    value: np.ndarray  # its scalar's bits; for a wait, how many events back its set is; for a scalar run, its first hit
    block: np.ndarray
    tile: np.ndarray
    labels: np.ndarray
    group: np.ndarray  # the tile instruction it belongs to, or -1


class OperandColumns(NamedTuple):
    """Every event's operands, end to end, in the order of its form's."""

    buffer: np.ndarray
    address: np.ndarray  # from the start of the GM tensor, or of UB


class HitColumns(NamedTuple):
    """Every GetValue and SetValue, in order."""

    buffer: np.ndarray
    address: np.ndarray
    dtype: np.ndarray  # index into HIT_DTYPES
    mark: np.ndarray  # of what a read found; 0 for a write
    bits: np.ndarray
    source: np.ndarray
    value_origin: np.ndarray
    address_origin: np.ndarray


class LinkColumns(NamedTuple):
    """Where an event's address or scalar came from, if it came from scalar reads."""

    event: np.ndarray
    operand: np.ndarray  # -1 for the scalar
    origin: np.ndarray


class JoinColumns(NamedTuple):
    left: np.ndarray
    right: np.ndarray


class TaintColumns(NamedTuple):
    """The events that stored undefined bytes in GM or used them as addresses."""

    event: np.ndarray
    mark: np.ndarray


class OverhangColumns(NamedTuple):
    """The UB accesses that pass the end of the view they were made through."""

    event: np.ndarray
    operand: np.ndarray  # -1 for a scalar access
    hit: np.ndarray  # -1 for an operand
    end: np.ndarray  # the view's, from the start of UB


# The array module's code for each column's type, in field order.
TYPECODES: dict[type, str] = {
    EventColumns: "iiqiiii",
    OperandColumns: "iq",
    HitColumns: "iqbbqiii",
    LinkColumns: "ibi",
    JoinColumns: "ii",
    TaintColumns: "ib",
    OverhangColumns: "ibiq",
}

# Saved traces hold positions in this list: add to its end only.
_HIT_DTYPE_NAMES = (
    *("float32", "float16", "bfloat16", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("bool", "float8_e4m3fn", "float8_e5m2", "hifloat8", "float4_e2m1", "float4_e1m2"),
)
HIT_DTYPES = tuple(DTYPES[name] for name in _HIT_DTYPE_NAMES)
DTYPE_IDS = {name: position for position, name in enumerate(_HIT_DTYPE_NAMES)}
