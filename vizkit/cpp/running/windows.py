"""The addresses that stand for GM and UB in a C++ kernel. device/vizkit/windows.h has the same numbers."""

from vizkit.sim.pointers import GlobalAddress

# A GM pointer is (its tensor's row + 2) << 38, plus the offset. Nothing is mapped there. Row -1 is a missing workspace.
_WINDOW_BITS = 38
NO_WORKSPACE = 1 << _WINDOW_BITS
WINDOWS = range(1 << 35, 0x5000_0000_0000)
_UB_WINDOW = 1 << 36  # its low 32 bits are zeros, so an address that is cut to 32 bits is the device's


def pointer_to(tensor: GlobalAddress) -> int:
    return (tensor.row + 2) << _WINDOW_BITS


def row_at(pointer: int) -> int:
    return ((pointer + (1 << _WINDOW_BITS - 1)) >> _WINDOW_BITS) - 2


def is_in_ub(pointer: int) -> bool:
    return abs(pointer - _UB_WINDOW) < _UB_WINDOW // 2


def ub_address(pointer: int) -> int:
    """Only some builds put UB in a window. In the others, a pointer is the address already."""
    return pointer - _UB_WINDOW if is_in_ub(pointer) else pointer
