"""Vector instructions that move lanes to other places."""

from vizkit.asc.params import GatherMaskParams
from vizkit.asc.tensors import LocalTensor, common_dtype, require_ub
from vizkit.isa.form import Rules
from vizkit.isa.gather_mask import examined
from vizkit.sim.running import current


def gather_mask(
    dst: LocalTensor,
    src0: LocalTensor,
    src1_pattern: int | LocalTensor,
    reduce_mode: bool,
    mask: int,
    params: GatherMaskParams,
) -> int:
    """GatherMask: pack the lanes that a pattern keeps, and return how many they are.

    Patterns: 1 even, 2 odd, 3 to 6 every fourth from lane 0 to 3, 7 all; or a tensor with a bit for each lane.
    With `reduce_mode`, each repeat looks at `mask` lanes.
    """
    core, places = current(), [dst, src0]
    require_ub("gather_mask", dst, src0)
    strides = params.src0_block_stride, params.repeat_times, params.src0_repeat_stride, params.src1_repeat_stride
    pattern: int | str
    if isinstance(src1_pattern, LocalTensor):  # the bits decide what is written, so they are part of the call
        _, bitmap = examined(Rules("GatherMask", core.recorder.family), src0.dtype.itemsize, reduce_mode, mask, strides)
        pattern = src1_pattern.memory.read(bitmap, src1_pattern.address)[0].tobytes().hex()
        places.append(src1_pattern)
    else:
        pattern = src1_pattern
    core.modes.counter = False
    call = "GatherMask", common_dtype("gather_mask", dst, src0), pattern, bool(reduce_mode), mask, strides
    return core.issue(call, places).params["kept"]
