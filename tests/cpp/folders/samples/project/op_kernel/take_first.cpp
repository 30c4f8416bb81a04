#include "plain_tilings.h"
#include "whole_tensors.h"

extern "C" __global__ __aicore__ void take_first(GM_ADDR x, GM_ADDR count, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(TakeFirstTilingData);
    GET_TILING_DATA(data, tiling);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    Store(y, Load<float>(pipe, buffer, x, data.count), data.count);
}
