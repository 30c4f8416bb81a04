"""Tiles, two-dimensional views of UB, and moving them to and from GM."""

from enum import Enum

from vizkit.asc import tensors
from vizkit.asc.copies import data_copy_pad
from vizkit.asc.groups import grouped
from vizkit.asc.params import DataCopyExtParams
from vizkit.errors import InputError
from vizkit.inputs.dtype_text import parse_dtype
from vizkit.isa.layout import DATA_BLOCK, up32
from vizkit.machine import dtypes
from vizkit.sim.pointers import GlobalAddress
from vizkit.sim.running import current


class BLayout(Enum):
    RowMajor = 0
    ColMajor = 1


class Tile:
    """Room for `rows` by `cols` elements, of which the top-left `valid` part holds data. It owns no memory."""

    def __init__(
        self,
        dtype: dtypes.DType,
        rows: int,
        cols: int,
        valid: tuple[int, int] | None = None,
        layout: BLayout = BLayout.RowMajor,
        *,
        name: str = "",
    ) -> None:
        self.dtype, self.rows, self.cols, self.layout, self._name = parse_dtype(dtype), rows, cols, layout, name
        self.valid = valid or (rows, cols)
        self.nbytes = rows * cols * self.dtype.itemsize
        self._data: tensors.LocalTensor | None = None
        self._pitch_bytes = self._lines_first((rows, cols))[1] * self.dtype.itemsize
        if rows < 1 or cols < 1 or self._pitch_bytes % DATA_BLOCK:
            line = "row" if layout is BLayout.RowMajor else "column"
            raise InputError(
                f"A {rows} x {cols} {self.dtype} tile has {line}s of {self._pitch_bytes} bytes, and they must be a "
                f"positive multiple of {DATA_BLOCK}. Round the capacity up and give the real size as valid=."
            )
        if not (0 <= self.valid[0] <= rows and 0 <= self.valid[1] <= cols):
            raise InputError(f"The valid region {self.valid} does not fit in a tile of {rows} x {cols}.")

    def data(self) -> tensors.LocalTensor:
        """The tile's whole capacity as a flat tensor, for use with the other instructions."""
        if self._data is None:
            raise InputError("This tile has no address yet. Place it with TASSIGN first.")
        return self._data

    def _lines_first(self, shape: tuple[int, int]) -> tuple[int, int]:
        """How many lines a shape has in memory, and how long each is."""
        return shape if self.layout is BLayout.RowMajor else (shape[1], shape[0])


class GlobalTensor:
    """`shape` elements of GM whose rows (for a column-major tile, columns) start `stride` elements apart."""

    def __init__(self, address: GlobalAddress, shape: tuple[int, int], stride: int | None = None) -> None:
        self.shape, self.stride, self._data = tuple(shape), stride, tensors.GlobalTensor()
        self._data.set_global_buffer(address)


def TASSIGN(tile: Tile, address: int) -> None:
    """Put the tile at a UB byte address. Nothing moves, and as on the device nothing is checked."""
    core = current()
    row = core.allocator.place(tile, tile._name, "VEC", address, tile.nbytes)
    tile._data = tensors.LocalTensor.at(core.memory_of(row), row, int(address), int(address) + tile.nbytes, tile.dtype)


def TLOAD(dst: Tile, src: GlobalTensor) -> None:
    """Fill the valid region with one strided copy. The rest of the capacity keeps what it held."""
    lines, line_bytes, ub_gap, gm_gap = _bursts("TLOAD", dst, src)
    with grouped("TLOAD"):
        data_copy_pad(dst.data(), src._data, DataCopyExtParams(lines, line_bytes, gm_gap, ub_gap))


def TSTORE(dst: GlobalTensor, src: Tile) -> None:
    """Store the whole valid region, whether or not anything wrote it."""
    lines, line_bytes, ub_gap, gm_gap = _bursts("TSTORE", src, dst)
    with grouped("TSTORE"):
        data_copy_pad(dst._data, src.data(), DataCopyExtParams(lines, line_bytes, ub_gap, gm_gap))


def _bursts(call: str, tile: Tile, tensor: GlobalTensor) -> tuple[int, int, int, int]:
    if not isinstance(tile, Tile) or not isinstance(tensor, GlobalTensor):
        raise InputError(f"{call} goes between a pto.Tile and a pto.GlobalTensor, the destination first.")
    if tensor.shape != tuple(tile.valid):
        raise InputError(f"{call}: the GlobalTensor's shape {tensor.shape} must equal the valid region {tile.valid}.")
    (lines, length), size = tile._lines_first(tile.valid), tile.dtype.itemsize
    gm_gap = 0 if tensor.stride is None else (tensor.stride - length) * size
    return lines, length * size, (tile._pitch_bytes - up32(length * size)) // DATA_BLOCK, gm_gap
