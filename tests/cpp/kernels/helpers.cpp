#include "kernel_operator.h"
using namespace AscendC;

__aicore__ inline __attribute__((always_inline)) void Put(GlobalTensor<float> to, LocalTensor<float> tile, int count) {
    DataCopy(to, tile, count);
}
__aicore__ inline void PutAll(GlobalTensor<float> to, LocalTensor<float> tile) {
    Put(to, tile, 64);
}
__aicore__ inline float First(LocalTensor<float> tile, int divisor) {
    return tile.GetValue(8 / divisor);
}

extern "C" __global__ __aicore__ void helpers(GM_ADDR y, int divisor) {
    LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
    GlobalTensor<float> out;
    out.SetGlobalBuffer((__gm__ float*)y);
    Duplicate(tile, 1.0f, 64);
    PipeBarrier<PIPE_ALL>();
    Put(out, tile, 32);
    PipeBarrier<PIPE_ALL>();
    Put(out[32], tile, 40);
    PipeBarrier<PIPE_ALL>();
    PutAll(out[32], tile);
    First(tile, divisor);
}
