"""The registers of a core that change what later instructions do."""

from dataclasses import dataclass
from enum import Enum, auto

from vizkit.isa.addressing import Mask
from vizkit.isa.copies import Atomic
from vizkit.isa.registers import Register

FULL_MASK = ((1 << 64) - 1,) * 2


class MaskOrigin(Enum):
    """How the mask register came by its value, which tells whether a kernel can mean to use it."""

    NEVER_SET = auto()
    RESET = auto()  # by ResetMask, InitSocState or TPipe's Reset
    SET = auto()  # by SetVectorMask, as lanes or as two words
    SET_AS_COUNT = auto()  # by SetVectorMask with MaskMode::COUNTER
    LEFT = auto()  # by an instruction that set its own mask
    WIPED = auto()  # by a count form, after SetVectorMask


@dataclass(slots=True)
class Modes:
    """Registers that a finding can point at have the event that last set them."""

    counter: bool = False
    counter_event: int = -1
    mask: Mask = FULL_MASK  # so many one-bits, or the low and the high word. Counter mode's count is the low word
    mask_origin: MaskOrigin = MaskOrigin.NEVER_SET
    mask_event: int = -1
    wiped_mask: Mask = FULL_MASK  # what the register held before it was WIPED
    atomic: Atomic = None
    atomic_event: int = -1
    pad_value: float | None = None  # as set_pad_value gave it, while its dtype is not known
    pad_bits: int | None = None
    deq_bits: int | None = None
    kept: int = 0  # by the last GatherMask
    merged: tuple[int, ...] = (0, 0, 0, 0)  # from each list, by the last MrgSort

    def set_mask(self, mask: Mask, origin: MaskOrigin = MaskOrigin.LEFT, event: int = -1) -> None:
        self.mask, self.mask_origin, self.mask_event = mask, origin, event

    def reset(self, registers: tuple[Register, ...]) -> None:
        """Put registers back to rest, as an instruction's declaration says that it does."""
        for register in registers:
            if register is Register.MASK:
                self.set_mask(FULL_MASK)
            elif register is Register.MASK_MODE:
                self.counter = False
            else:
                raise NotImplementedError(f"No instruction resets {register.name} yet.")


def mask_bits(mask: Mask) -> int:
    """The register's 128 bits."""
    if isinstance(mask, tuple):
        return int(mask[0]) % (1 << 64) | int(mask[1]) % (1 << 64) << 64
    return (1 << (int(mask) if 0 <= mask < 128 else 128)) - 1
