"""Moving bytes between GM and UB."""

from vizkit.asc.params import DataCopyExtParams, DataCopyPadExtParams, DataCopyPadParams, DataCopyParams
from vizkit.asc.tensors import GlobalTensor, LocalTensor, common_dtype
from vizkit.hardware.dtypes import int64
from vizkit.hardware.errors import InputError
from vizkit.isa.copies import BurstParams, Padding
from vizkit.sim.running import current

Tensor = GlobalTensor | LocalTensor
_ROUTES: dict[tuple[type, type], str] = {
    (LocalTensor, GlobalTensor): "in",
    (GlobalTensor, LocalTensor): "out",
    (LocalTensor, LocalTensor): "within",
}


def data_copy(
    dst: Tensor,
    src: Tensor,
    count: int | DataCopyParams | None = None,
    *more: object,
    repeat_params: DataCopyParams | None = None,
) -> None:
    """Copy whole 32-byte data blocks. A `count` of elements that does not fill the last one is rounded down."""
    core, route, size = current(), _route("data_copy", dst, src), repeat_params or count
    if more:
        raise InputError("vizkit does not model data_copy with DataCopyEnhancedParams or with slices.")
    if size is None or isinstance(size, DataCopyExtParams):
        raise InputError("data_copy needs a count or DataCopyParams. DataCopyExtParams go with data_copy_pad.")
    extent = _bursts(size) if isinstance(size, DataCopyParams) else size
    atomic = core.modes.atomic if route == "out" else None
    core.issue(("DataCopy", route, common_dtype("data_copy", dst, src), extent, atomic), (dst, src))


def data_copy_pad(
    dst: Tensor,
    src: Tensor,
    data_copy_params: DataCopyExtParams | DataCopyParams,
    pad_params: DataCopyPadExtParams | DataCopyPadParams | None = None,
) -> None:
    """Copy exact bytes on the GM side. In UB each burst starts on a 32-byte boundary and is padded to the next."""
    core, route = current(), _route("data_copy_pad", dst, src)
    if route == "within":
        raise InputError("data_copy_pad goes between GM and UB. Within UB, use data_copy, or adds with 0.")
    if not isinstance(data_copy_params, DataCopyExtParams | DataCopyParams):
        raise InputError("data_copy_pad takes DataCopyExtParams(bursts, bytes_each, src_gap, dst_gap), not a count.")
    dtype, bits = common_dtype("data_copy_pad", dst, src), 16 if isinstance(data_copy_params, DataCopyParams) else 32
    padding: Padding | None = None
    if route == "in" and pad_params is not None:
        value = pad_params.padding_value if pad_params.is_pad else core.modes.pad_value
        fill = None if value is None else dst.dtype.to_bits(value)
        if pad_params.is_pad and isinstance(pad_params, DataCopyPadParams):  # its value is the element's bits
            fill = int64.to_bits(value) if dst.dtype.floating else fill
        padding = bool(pad_params.is_pad), pad_params.left_padding, pad_params.right_padding, fill
    atomic = core.modes.atomic if route == "out" else None
    core.issue(("DataCopyPad", route, dtype, _bursts(data_copy_params), bits, padding, atomic), (dst, src))


def _route(call: str, dst: object, src: object) -> str:
    route = _ROUTES.get((type(dst), type(src)))
    if route is None:
        raise InputError(
            f"{call} cannot copy from a {type(src).__name__} to a {type(dst).__name__}. One side must be in UB, "
            "and a tensor argument must first be bound with GlobalTensor().set_global_buffer."
        )
    return route


def _bursts(params: DataCopyParams | DataCopyExtParams) -> BurstParams:
    return params.block_count, params.block_len, params.src_stride, params.dst_stride
