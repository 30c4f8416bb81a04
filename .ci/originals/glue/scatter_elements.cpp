#include "tiling_struct.h"
#include "scatter_elements_v2.h"

extern "C" __global__ __aicore__ void scatter_elements(GM_ADDR var, GM_ADDR indices, GM_ADDR updates, GM_ADDR tiling) {
    GET_TILING_DATA(fields, tiling);
    AscendC::TPipe pipe;
    KernelScatterElementsV2<DTYPE_VAR, DTYPE_INDICES> kernel;
    kernel.Init(&fields, &pipe, var, indices, updates);
    fields.modeFlag == SMALL_MODE ? kernel.ProcessSmall() : kernel.ProcessScatter();
}
