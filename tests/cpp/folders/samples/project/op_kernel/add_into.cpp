#include "whole_tensors.h"

extern "C" __global__ __aicore__ void add_into(GM_ADDR total, GM_ADDR x, GM_ADDR total_ref, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(1)) {
        TPipe pipe;
        TBuf<TPosition::VECCALC> totalBuffer, xBuffer;
        auto sums = Load<DTYPE_TOTAL>(pipe, totalBuffer, total, data.count);
        auto terms = Load<DTYPE_X>(pipe, xBuffer, x, data.count);
        Add(sums, sums, terms, data.count);
        Store(total_ref, sums, data.count);
    }
}
