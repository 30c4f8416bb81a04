#include "tiling_struct.h"
#include "segsum.h"

template <int mode>
__aicore__ void run(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, const SegsumTilingData& fields) {
    Segsum::SegsumND<DTYPE_X, mode> kernel;
    kernel.Init(x, y, workspace, &fields);
    kernel.Process();
}

// The key is read at run time, so that one build serves both.
extern "C" __global__ __aicore__ void segsum(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling, int tiling_key) {
    GET_TILING_DATA(fields, tiling);
    tiling_key == 1001 ? run<1>(x, y, workspace, fields) : run<0>(x, y, workspace, fields);
}
