#include "plain_tilings.h"
#include "whole_tensors.h"

extern "C" __global__ __aicore__ void shift(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(ShiftTilingData);
    GET_TILING_DATA(data, tiling);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    LocalTensor<float> values = Load<float>(pipe, buffer, x, data.count);
    Muls(values, values, data.factor, data.count);
    Adds(values, values, data.shift, data.count);
    Store(y, values, data.count);
}
