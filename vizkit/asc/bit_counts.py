"""The scalar unit's counts of the bits of a 64-bit number."""

from vizkit.sim.scalars import origin_of, traced

_BITS = 64


def _ones_for(value: int, bit: int) -> int:
    """A word with a 1 wherever `value` has this bit."""
    return (int(value) if bit else ~int(value)) % (1 << _BITS)


def scalar_get_count_of_value(value_in: int, count_value: int) -> int:
    """How many bits equal `count_value`."""
    return traced(_ones_for(value_in, count_value).bit_count(), origin_of(value_in))


def scalar_get_sff_value(value_in: int, count_value: int) -> int:
    """The lowest position whose bit equals `count_value`, or -1."""
    word = _ones_for(value_in, count_value)
    return traced((word & -word).bit_length() - 1, origin_of(value_in))


def scalar_count_leading_zero(value_in: int) -> int:
    return traced(_BITS - _ones_for(value_in, 1).bit_length(), origin_of(value_in))


def count_bits_cnt_same_as_sign_bit(value_in: int) -> int:
    """How many bits after the sign bit equal it. For 0 and -1 it is -1."""
    differing = _ones_for(value_in, 1 - (int(value_in) >> _BITS - 1 & 1))
    return traced(_BITS - 1 - differing.bit_length() if differing else -1, origin_of(value_in))
