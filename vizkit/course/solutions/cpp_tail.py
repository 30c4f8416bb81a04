source = r"""#include "kernel_operator.h"
using namespace AscendC;

struct ClampTilingData {
    uint32_t totalLen;
    uint32_t coreLen;
};

extern "C" __global__ __aicore__ void clamp(GM_ADDR x, GM_ADDR y, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer((__gm__ float*)x);
    yGm.SetGlobalBuffer((__gm__ float*)y);
    TPipe pipe;
    TBuf<TPosition::VECCALC> scratch;
    pipe.InitBuffer(scratch, data.coreLen * sizeof(float));

    uint32_t first = GetBlockIdx() * data.coreLen;
    if (first >= data.totalLen) return;  // the subtraction is unsigned, and would wrap
    uint32_t count = min(data.coreLen, data.totalLen - first);
    DataCopyExtParams burst{1, count * uint32_t(sizeof(float)), 0, 0, 0};
    LocalTensor<float> tile = scratch.Get<float>();
    DataCopyPad(tile, xGm[first], burst, DataCopyPadExtParams<float>{false, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
    Mins(tile, tile, 10.0f, count);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(yGm[first], tile, burst);
}
"""
