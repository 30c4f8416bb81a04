"""TPipe hands out UB; TQue, TQueBind and TBuf are what it hands it to."""

from vizkit.asc.enums import HardEvent, TPosition
from vizkit.asc.tensors import LocalTensor, require_ub
from vizkit.hardware.dtypes import DType
from vizkit.hardware.errors import InputError
from vizkit.sim.queues import Queue, Slot, handover_flag
from vizkit.sim.running import current


class TQueBind:
    """A queue from position `src` to `dst` that holds `depth` tensors at once. `name` overrides the variable's."""

    def __init__(
        self,
        src: TPosition = TPosition.VECIN,
        dst: TPosition = TPosition.VECIN,
        depth: int = 0,
        mask: int = 0,
        *,
        name: str = "",
    ) -> None:
        self._src, self._dst, self._depth, self._name = TPosition(src).name, TPosition(dst).name, depth, name
        self._queue: Queue | None = None

    def alloc_tensor(self, dtype: DType | LocalTensor) -> LocalTensor:
        """Take a free slot, which keeps its old bytes. Given a tensor in place of a dtype, point that at the slot."""
        return _view(self._live("AllocTensor").alloc(), dtype)

    def enque(
        self, tensor: LocalTensor, src_user_pos: TPosition | None = None, dst_user_pos: TPosition | None = None
    ) -> None:
        require_ub("enque", tensor)
        flag = (
            None
            if src_user_pos is None or dst_user_pos is None
            else handover_flag(src_user_pos.name, dst_user_pos.name)
        )
        self._live("EnQue").enque(tensor, flag)

    def deque(
        self, dtype: DType | LocalTensor, src_user_pos: TPosition | None = None, dst_user_pos: TPosition | None = None
    ) -> LocalTensor:
        """Take the oldest tensor, waiting for the flag that its enque set."""
        return _view(self._live("DeQue").deque(), dtype)

    def free_tensor(self, tensor: LocalTensor) -> None:
        require_ub("free_tensor", tensor)
        self._live("FreeTensor").free(tensor)

    def free_all_event(self) -> None:
        self._live("FreeAllEvent").release_event_ids()

    def get_tensor_count_in_que(self) -> int:
        return len(self._queue.queued) if self._queue else 0

    def has_tensor_in_que(self) -> bool:
        return self.get_tensor_count_in_que() > 0

    def vacant_in_que(self) -> bool:
        return self.get_tensor_count_in_que() < self._depth

    def has_idle_buffer(self) -> bool:
        return self._queue is not None and any(slot.state == "FREE" for slot in self._queue.slots)

    def _live(self, call: str) -> Queue:
        if self._queue is None:
            core = current()
            core.signal((call,), (core.ub.place(self, self._name, self._dst, 0, 0), 0))
            core.hang("not-initialised")
        return self._queue


class TQue(TQueBind):
    """VECIN carries data from MTE2 to V, and VECOUT from V to MTE3."""

    def __init__(self, pos: TPosition = TPosition.VECIN, depth: int = 1, mask: int = 0, *, name: str = "") -> None:
        ends = {TPosition.VECIN: (TPosition.GM, pos), TPosition.VECOUT: (pos, TPosition.GM)}.get(pos, (pos, pos))
        super().__init__(*ends, depth, name=name)


class TBuf:
    """Scratch UB with no state and no flags. `name` overrides the variable's."""

    def __init__(self, pos: TPosition = TPosition.VECCALC, *, name: str = "") -> None:
        self._position, self._name = TPosition(pos).name, name
        self._slot: Slot | None = None

    def get(self, dtype: DType, len: int | None = None, shape: object = None) -> LocalTensor:
        if self._slot is None:  # as on the device: an empty view of address 0, which every use overruns
            self._slot = Slot(current().ub.place(self, self._name, self._position, 0, 0), 0, 0)
        tensor = _view(self._slot, dtype)
        if len is not None:
            tensor.set_size(len)
        return tensor

    def get_with_offset(self, size: int, buf_offset: int, dtype: DType) -> LocalTensor:
        """`size` elements, starting `buf_offset` bytes in."""
        tensor = self.get(dtype)
        tensor.address += int(buf_offset)
        tensor.set_size(size)
        return tensor


class TPipe:
    def __init__(self) -> None:
        self._core = current()
        self._core.pipe = self

    def init_buffer(
        self, que: TQueBind | TBuf | None = None, num: int = 0, len: int | None = None, *, buf: TBuf | None = None
    ) -> None:
        """`init_buffer(queue, slots, bytes_each)` or `init_buffer(tbuf, bytes)`. Sizes round up to 32 bytes."""
        owner, ub = buf or que, self._core.ub
        if isinstance(owner, TQueBind) and len is not None:
            position = owner._dst if owner._src == "GM" else owner._src
            rows = ub.reserve(owner, owner._name, "queue", position, num, len)
            owner._queue = Queue(self._core, rows, owner._depth, handover_flag(owner._src, owner._dst))
        elif isinstance(owner, TBuf) and (len is None or not num):
            (row,) = ub.reserve(owner, owner._name, "buf", owner._position, 1, num or len or 0)
            made = self._core.recorder.buffers[row]
            owner._slot = Slot(row, made.address, made.address + made.nbytes)
        else:
            raise InputError("Write init_buffer(queue, slots, bytes_each) for a queue, or init_buffer(tbuf, bytes).")

    def reset(self) -> None:
        """Wait for all pipes, and hand out UB from address 0 again."""
        self._core.ub.reset()

    destroy = reset

    def fetch_event_id(self, event: HardEvent = HardEvent.V_S) -> int:
        """The lowest free id of this flag, without taking it."""
        return self._core.flags.fetch(event.name)

    def alloc_event_id(self, event: HardEvent = HardEvent.V_S) -> int:
        return self._core.flags.allocate(event.name)

    def release_event_id(self, id: int, event: HardEvent = HardEvent.V_S) -> None:
        self._core.flags.release(event.name, id)


def get_tpipe_ptr() -> TPipe:
    return current().pipe or TPipe()


def _view(slot: Slot, dtype: DType | LocalTensor) -> LocalTensor:
    memory = current().ub.memory
    if isinstance(dtype, DType):
        return LocalTensor.at(memory, slot.row, slot.address, slot.end, dtype)
    if not isinstance(dtype, LocalTensor):
        raise InputError(f"Give the tensor's type as asc.float32 or x.dtype, not {dtype!r}.")
    dtype.point_at(LocalTensor.at(memory, slot.row, slot.address, slot.end, dtype.dtype))
    return dtype
