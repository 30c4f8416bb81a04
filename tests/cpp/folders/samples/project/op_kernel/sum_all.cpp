#include "plain_tilings.h"
#include "whole_tensors.h"

extern "C" __global__ __aicore__ void sum_all(GM_ADDR x, GM_ADDR y, GM_ADDR added, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(SumAllTilingData);
    GET_TILING_DATA(data, tiling);
    const uint32_t first = GetBlockIdx() * data.blockLen;
    const uint32_t count = data.count - first < data.blockLen ? data.count - first : data.blockLen;
    GM_ADDR partialSums = GetUserWorkspace(workspace);

    TPipe pipe;
    TBuf<TPosition::VECCALC> shareBuffer, partialBuffer;
    LocalTensor<float> share = Load<float>(pipe, shareBuffer, x + first * sizeof(float), count);
    ReduceSum(share, share, share, count);
    Store(partialSums + GetBlockIdx() * sizeof(float), share, 1);
    SetAtomicAdd<float>();
    Store(added, share, 1);
    SetAtomicNone();

    SyncAll();
    if (GetBlockIdx() == 0) {
        LocalTensor<float> partials = Load<float>(pipe, partialBuffer, partialSums, GetBlockNum());
        ReduceSum(partials, partials, partials, GetBlockNum());
        Store(y, partials, 1);
    }
}
