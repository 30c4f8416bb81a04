"""Saves the kept file of the current format: `python -m tests.trace.save_current_format`.

Run it only while that format is unreleased. A released format's files never change.
"""

from pathlib import Path

import numpy as np

import vizkit
from tests.isa.test_every_instruction import every_call
from tests.trace.fingerprints import fingerprints
from vizkit import asc
from vizkit.trace.vkt import FORMAT_VERSION


def calls_with_modes(dst, a, b, gm):
    """With overflows, wide integers and each mode, where the meaning of a saved call could drift."""
    big, whole = (
        [t.reinterpret_cast(asc.float16) for t in (dst, a, b)],
        [t.reinterpret_cast(asc.int32) for t in (dst, a, b)],
    )
    asc.duplicate(big[0], -60000, 128)
    asc.duplicate(big[0][128:], 300, 128)
    asc.axpy(big[0], big[0][128:], 300, 32)
    asc.mul_add_dst(big[0][32:], big[0][128:], big[0][128:], 32)
    asc.bitwise_and(*whole, 64)
    asc.bitwise_or(*whole, 64)
    asc.shift_right(whole[0], whole[1], 3, 64, round_en=True)
    asc.set_mask_count()
    asc.set_vector_mask(70, asc.float32, asc.MaskMode.COUNTER)
    asc.copy(dst, a, 70, 2, asc.CopyRepeatParams(1, 1, 16, 16))
    asc.reduce_sum(dst, a, dst[64:], 200, 1, 8)
    asc.set_mask_norm()
    asc.reset_mask()
    asc.reduce_max(dst, a, dst[64:], 64, 3, 16, cal_index=True)
    asc.reduce_max(dst, a, dst[64:], 40, cal_index=True)
    asc.set_deq_scale(0.5)
    asc.duplicate(whole[0][64:], 7, 64)
    asc.cast(big[0], whole[0][64:], asc.RoundMode.CAST_NONE, 64)
    asc.set_pad_value(2.0)
    for atomic in (asc.set_atomic_max, asc.set_atomic_min):
        atomic(asc.float32)
        asc.data_copy(gm[64:], b, 16)
    asc.set_atomic_none()


def kernel(floats, offsets, y):
    floats_gm, offsets_gm, y_gm = asc.GlobalTensor(), asc.GlobalTensor(), asc.GlobalTensor()
    for tensor, address in ((floats_gm, floats), (offsets_gm, offsets), (y_gm, y)):
        tensor.set_global_buffer(address)
    pipe, queue = asc.TPipe(), asc.TQue(asc.TPosition.VECIN, 1, name="queue")
    pipe.init_buffer(queue, 2, 512)
    at = queue.alloc_tensor(asc.uint32)
    asc.data_copy(at, offsets_gm, 128)
    queue.enque(at)
    at = queue.deque(asc.uint32)
    tensors = []
    for row, name in enumerate(("dst", "a", "b")):
        buffer = asc.TBuf(name=name)
        pipe.init_buffer(buffer, 2048)
        tensors.append(buffer.get(asc.float32))
        asc.data_copy(tensors[-1], floats_gm[512 * row :], 512)
    asc.pipe_barrier(asc.PipeID.PIPE_ALL)
    dst, a, b = tensors
    with asc.tile(part="every call"):
        every_call(dst, a, b, at, floats_gm[1536:])
        calls_with_modes(dst, a, b, floats_gm[1536:])
    asc.set_flag(asc.HardEvent.V_S, 1)
    asc.wait_flag(asc.HardEvent.V_S, 1)
    dst.set_value(at.get_value(1) // 4, a.get_value(2) + b.get_value(3))
    queue.free_tensor(at)
    queue.free_all_event()
    asc.sync_all()
    asc.data_copy(y_gm, dst, 512)
    pipe.reset()
    pipe.destroy()


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    floats, offsets = (rng.integers(8, 72, 2048) / 7).astype("float32"), 4 * rng.integers(0, 500, 128, np.uint32)
    trace = vizkit.launch(kernel, {"floats": floats, "offsets": offsets, "y": vizkit.empty((512,), "float32")})
    path = Path(__file__).parent / "saved" / f"format-{FORMAT_VERSION}.vkt"
    trace.save(path)
    path.with_suffix(".txt").write_text("\n".join(fingerprints(trace)) + "\n")
