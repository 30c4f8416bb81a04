"""Ascend C's enumerations, under pyasc's names."""

from enum import IntEnum


class TPosition(IntEnum):
    GM = 0
    VECIN = 9
    VECOUT = 10
    VECCALC = 11


class PipeID(IntEnum):
    PIPE_S = 0
    PIPE_V = 1
    PIPE_MTE2 = 4
    PIPE_MTE3 = 5
    PIPE_ALL = 6


class HardEvent(IntEnum):
    """A flag from the first pipe to the second."""

    MTE2_V = 4
    V_MTE2 = 5
    MTE3_V = 6
    V_MTE3 = 7
    MTE2_MTE3 = 20
    MTE3_MTE2 = 19
    S_V = 15
    V_S = 16
    MTE2_S = 17
    S_MTE2 = 18
    S_MTE3 = 21
    MTE3_S = 22


class RoundMode(IntEnum):
    CAST_NONE = 0
    CAST_RINT = 1
    CAST_FLOOR = 2
    CAST_CEIL = 3
    CAST_ROUND = 4
    CAST_TRUNC = 5
    CAST_ODD = 6


class MaskMode(IntEnum):
    NORMAL = 0
    COUNTER = 1
