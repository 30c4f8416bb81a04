"""PTO's tile instructions, under PTO's names. Each is recorded as the A2/A3 instructions that it lowers to."""

from vizkit.asc.pto.gather import TGATHER, CmpMode, MaskPattern
from vizkit.asc.pto.tiles import TASSIGN, TLOAD, TSTORE, BLayout, GlobalTensor, Tile

__all__ = ["TASSIGN", "TGATHER", "TLOAD", "TSTORE", "BLayout", "CmpMode", "GlobalTensor", "MaskPattern", "Tile"]
