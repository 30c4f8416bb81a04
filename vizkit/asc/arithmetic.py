"""Vector instructions that work lane by lane."""

from vizkit.asc.enums import RoundMode
from vizkit.asc.families import binary, unary, unary_extent, with_scalar
from vizkit.asc.modes import MaskArgument, counted, repeated
from vizkit.asc.params import UnaryRepeatParams
from vizkit.asc.tensors import LocalTensor, require_ub
from vizkit.hardware.errors import InputError
from vizkit.isa.addressing import Extent
from vizkit.sim.running import current

add = binary("add", "Add", "dst = src0 + src1")
sub = binary("sub", "Sub", "dst = src0 - src1")
mul = binary("mul", "Mul", "dst = src0 * src1")
div = binary("div", "Div", "dst = src0 / src1")
max = binary("max", "Max", "the larger of src0 and src1")
min = binary("min", "Min", "the smaller of src0 and src1")
adds = with_scalar("adds", "Adds", "dst = src + scalar")
muls = with_scalar("muls", "Muls", "dst = src * scalar")
maxs = with_scalar("maxs", "Maxs", "the larger of src and scalar")
mins = with_scalar("mins", "Mins", "the smaller of src and scalar")
exp = unary("exp", "Exp", "e to the power of src")
ln = unary("ln", "Ln", "the natural logarithm of src")
sqrt = unary("sqrt", "Sqrt", "the square root of src")
abs = unary("abs", "Abs", "the magnitude of src")
relu = unary("relu", "Relu", "src where it is positive, else 0")


def duplicate(
    dst: LocalTensor,
    scalar: float,
    count: MaskArgument = None,
    repeat_times: int | None = None,
    dst_block_stride: int = 1,
    dst_repeat_stride: int = 8,
    is_set_mask: bool = True,
    *,
    mask: MaskArgument = None,
) -> None:
    """Duplicate: fill lanes with one value. Give `count`, or `mask, repeat_times` and the strides."""
    core, lanes = current(), count if mask is None else mask
    require_ub("duplicate", dst)
    extent: Extent
    if repeat_times is None:
        extent = counted(core, "duplicate", lanes)
    else:
        extent = repeated(core, "duplicate", lanes, repeat_times, ((dst_block_stride, dst_repeat_stride),), is_set_mask)
    core.issue(("Duplicate", dst.dtype.name, extent), (dst,), scalar)


def cast(
    dst: LocalTensor,
    src: LocalTensor,
    round_mode: RoundMode,
    count: MaskArgument = None,
    repeat_times: int | None = None,
    repeat_params: UnaryRepeatParams | None = None,
    is_set_mask: bool = True,
    *,
    mask: MaskArgument = None,
) -> None:
    """Cast: convert to dst's type. In the repeat form the wider type sets the lanes of a repeat."""
    core = current()
    require_ub("cast", dst, src)
    if not isinstance(round_mode, RoundMode):
        raise InputError(f"cast takes an asc.RoundMode before the count, not {round_mode!r}.")
    extent = unary_extent(core, "cast", count if mask is None else mask, repeat_times, repeat_params, is_set_mask)
    core.issue(("Cast", dst.dtype.name, src.dtype.name, round_mode._name_, extent), (dst, src))
