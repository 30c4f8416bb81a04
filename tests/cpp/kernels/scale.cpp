// y = factor * x. Key 1 copies exact lengths; key 2 copies whole tiles, and so overruns a ragged tail.
#include "kernel_operator.h"
#include "scale_tiling.h"

using namespace AscendC;

template <typename T, bool exact>
class Scale {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, const ScaleTilingData& tiling) {
        xGm.SetGlobalBuffer((__gm__ T*)x);
        yGm.SetGlobalBuffer((__gm__ T*)y);
        pipe.InitBuffer(loaded, 2, tiling.tileLen * sizeof(T));
        pipe.InitBuffer(scaled, 2, tiling.tileLen * sizeof(T));
    }

    __aicore__ inline void Tile(int64_t start, uint32_t count, T factor) {
        DataCopyExtParams burst{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
        LocalTensor<T> tile = loaded.template AllocTensor<T>();
        DataCopyPad(tile, xGm[start], burst, DataCopyPadExtParams<T>{});
        loaded.EnQue(tile);

        tile = loaded.template DeQue<T>();
        LocalTensor<T> result = scaled.template AllocTensor<T>();
        Muls(result, tile, factor, count);
        scaled.EnQue(result);
        loaded.FreeTensor(tile);

        result = scaled.template DeQue<T>();
        DataCopyPad(yGm[start], result, burst);
        scaled.FreeTensor(result);
    }

    __aicore__ inline void Run(GM_ADDR x, GM_ADDR y, const ScaleTilingData& tiling) {
        Init(x, y, tiling);
        const int64_t first = GetBlockIdx() * tiling.coreLen, end = min(first + tiling.coreLen, tiling.totalLen);
        for (int64_t start = first; start < end; start += tiling.tileLen) {
            Tile(start, exact ? min(tiling.tileLen, end - start) : tiling.tileLen, T(tiling.factors[1]));
        }
    }

private:
    TPipe pipe;
    TQue<TPosition::VECIN, 1> loaded;
    TQue<TPosition::VECOUT, 1> scaled;
    GlobalTensor<T> xGm, yGm;
};

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIV_ONLY);
    GET_TILING_DATA(data, tiling);
    if (TILING_KEY_IS(1)) {
        Scale<DTYPE_X, true>().Run(x, y, data);
    } else if (TILING_KEY_IS(2)) {
        Scale<DTYPE_X, false>().Run(x, y, data);
    }
}
