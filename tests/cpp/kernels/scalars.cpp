#include "kernel_operator.h"
using namespace AscendC;

template <typename Short>
void Convert(GM_ADDR floats, GM_ADDR narrowed, GM_ADDR widened, int count) {
    GlobalTensor<float> from, back;
    GlobalTensor<uint16_t> to;
    from.SetGlobalBuffer((__gm__ float*)floats);
    to.SetGlobalBuffer((__gm__ uint16_t*)narrowed);
    back.SetGlobalBuffer((__gm__ float*)widened);
    for (int at = 0; at < count; at++) {
        const Short value = from.GetValue(at);
        to.SetValue(at, __builtin_bit_cast(uint16_t, value));  // as bits, or the simulator would round it too
        back.SetValue(at, value);
    }
}

enum Job { HALF, BFLOAT16, TWO_PIPES };

extern "C" __global__ __aicore__ void scalars(GM_ADDR floats, GM_ADDR narrowed, GM_ADDR widened, int count, int job) {
    if (job == HALF) Convert<half>(floats, narrowed, widened, count);
    if (job == BFLOAT16) Convert<bfloat16_t>(floats, narrowed, widened, count);
    for (int round = 0; job == TWO_PIPES && round < 2; round++) {
        TPipe pipe;
        TBuf<> most;
        pipe.InitBuffer(most, 150 * 1024);
        Duplicate(most.Get<float>(), 1.0f, 64);
    }
}
