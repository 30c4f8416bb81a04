// z = x + y. Each block takes an equal share, and streams it through UB in tileNum tiles.
// The sizes must divide evenly, into whole 32-byte data blocks: try one that does not, and see what vizkit says.
#include "kernel_operator.h"

using namespace AscendC;

#ifndef BUFFER_NUM
#define BUFFER_NUM 2
#endif

struct AddTilingData {
    uint32_t totalLength;
    uint32_t tileNum;
};

extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace, GM_ADDR tiling) {
    GET_TILING_DATA(sizes, tiling);
    using T = DTYPE_X;
    const uint32_t share = sizes.totalLength / GetBlockNum(), tileLen = share / sizes.tileNum;

    GlobalTensor<T> xGm, yGm, zGm;
    xGm.SetGlobalBuffer((__gm__ T*)x + GetBlockIdx() * share, share);
    yGm.SetGlobalBuffer((__gm__ T*)y + GetBlockIdx() * share, share);
    zGm.SetGlobalBuffer((__gm__ T*)z + GetBlockIdx() * share, share);

    TPipe pipe;
    TQue<TPosition::VECIN, 1> lefts, rights;
    TQue<TPosition::VECOUT, 1> sums;
    pipe.InitBuffer(lefts, BUFFER_NUM, tileLen * sizeof(T));
    pipe.InitBuffer(rights, BUFFER_NUM, tileLen * sizeof(T));
    pipe.InitBuffer(sums, BUFFER_NUM, tileLen * sizeof(T));

    for (uint32_t tile = 0; tile < sizes.tileNum; ++tile) {
        LocalTensor<T> left = lefts.AllocTensor<T>();
        LocalTensor<T> right = rights.AllocTensor<T>();
        DataCopy(left, xGm[tile * tileLen], tileLen);
        DataCopy(right, yGm[tile * tileLen], tileLen);
        lefts.EnQue(left);
        rights.EnQue(right);

        left = lefts.DeQue<T>();
        right = rights.DeQue<T>();
        LocalTensor<T> sum = sums.AllocTensor<T>();
        Add(sum, left, right, tileLen);
        sums.EnQue(sum);
        lefts.FreeTensor(left);
        rights.FreeTensor(right);

        sum = sums.DeQue<T>();
        DataCopy(zGm[tile * tileLen], sum, tileLen);
        sums.FreeTensor(sum);
    }
}
