#include "tiling_struct.h"
#include "interleave_rope_b1sd.h"

extern "C" __global__ __aicore__ void interleave_rope(GM_ADDR x, GM_ADDR cos, GM_ADDR sin, GM_ADDR y, GM_ADDR tiling) {
    GET_TILING_DATA(fields, tiling);
    AscendC::TPipe pipe;
    InterleaveRope::KernelInterleaveRopeB1SD<DTYPE_X> kernel(&pipe, &fields);
    kernel.Init(x, cos, sin, y);
    kernel.Process();
}
