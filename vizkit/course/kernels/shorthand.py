"""The set-up that every kernel repeats, a line each, for lessons whose subject lies elsewhere."""

from vizkit import asc


def gm(address: asc.GlobalAddress) -> asc.GlobalTensor:
    tensor = asc.GlobalTensor()
    tensor.set_global_buffer(address)
    return tensor


def buffer(name: str, length: int, dtype: asc.DataType) -> asc.LocalTensor:
    """Plain UB for `length` elements."""
    made = asc.TBuf(name=name)
    asc.get_tpipe_ptr().init_buffer(made, length * dtype.sizeof())
    return made.get(dtype)


def queue(name: str, position: asc.TPosition, slots: int, slot_bytes: int) -> asc.TQue:
    made = asc.TQue(position, 1, name=name)
    asc.get_tpipe_ptr().init_buffer(made, slots, slot_bytes)
    return made


def sync(event: str) -> None:
    """With "MTE2_V", V goes no further until MTE2 has got this far."""
    asc.set_flag(asc.HardEvent[event])
    asc.wait_flag(asc.HardEvent[event])
