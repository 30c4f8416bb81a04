#include "tiling_struct.h"
#include "scatter_elements_v2.h"

template <typename T, typename Index>
__aicore__ void run(GM_ADDR var, GM_ADDR indices, GM_ADDR updates, const ScatterElementsV2TilingData& fields) {
    AscendC::TPipe pipe;
    KernelScatterElementsV2<T, Index> kernel;
    kernel.Init(&fields, &pipe, var, indices, updates);
    fields.modeFlag == SMALL_MODE ? kernel.ProcessSmall() : kernel.ProcessScatter();
}

// The key is read at run time, so that one build serves every case.
extern "C" __global__ __aicore__ void scatter_elements(GM_ADDR var, GM_ADDR indices, GM_ADDR updates, GM_ADDR tiling,
                                                       int tiling_key) {
    GET_TILING_DATA(fields, tiling);
#define KEYS(hundreds, T)                                                           \
    if (tiling_key == hundreds + 10) run<T, int32_t>(var, indices, updates, fields); \
    if (tiling_key == hundreds + 20) run<T, int64_t>(var, indices, updates, fields);
    KEYS(100, float) KEYS(200, half) KEYS(300, int32_t) KEYS(400, uint8_t) KEYS(500, int8_t) KEYS(600, bfloat16_t)
}
