#include "tiling_struct.h"
#include "segsum.h"

extern "C" __global__ __aicore__ void segsum(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(fields, tiling);
    Segsum::SegsumND<DTYPE_X, TILING_KEY_IS(1001)> kernel;
    kernel.Init(x, y, workspace, &fields);
    kernel.Process();
}
