#include "kernel_operator.h"
#include "add_bias_tiling_data.h"
#include "add_bias_tiling_key.h"

using namespace AscendC;

// The parameters are named differently from the definition's tensors, so they can only be bound by position.
template <uint32_t tileLen, bool hasBias>
__global__ __aicore__ void add_bias(GM_ADDR input, GM_ADDR offsets, GM_ADDR output, GM_ADDR workspace, GM_ADDR tiling) {
    REGISTER_TILING_DEFAULT(AddBiasTilingData);
    GET_TILING_DATA_WITH_STRUCT(AddBiasTilingData, data, tiling);
    using T = DTYPE_X;
    const int64_t first = GetBlockIdx() * data.coreLen;
    const int64_t share = GetBlockIdx() == GetBlockNum() - 1 ? data.lastCoreLen : data.coreLen;

    GlobalTensor<T> xGm, biasGm, yGm;
    xGm.SetGlobalBuffer((__gm__ T*)input + first);
    yGm.SetGlobalBuffer((__gm__ T*)output + first);
    if constexpr (hasBias) {
        biasGm.SetGlobalBuffer((__gm__ T*)offsets + first);
    }

    TPipe pipe;
    TQue<TPosition::VECIN, 1> inputs;
    TQue<TPosition::VECOUT, 1> results;
    pipe.InitBuffer(inputs, 2, 2 * tileLen * sizeof(T));
    pipe.InitBuffer(results, 2, tileLen * sizeof(T));

    for (int64_t start = 0; start < share; start += tileLen) {
        const int32_t count = share - start < tileLen ? share - start : tileLen;
        const DataCopyExtParams burst{1, uint32_t(count * sizeof(T)), 0, 0, 0};
        const DataCopyPadExtParams<T> noPadding{false, 0, 0, 0};
        LocalTensor<T> loaded = inputs.AllocTensor<T>();
        DataCopyPad(loaded, xGm[start], burst, noPadding);
        if constexpr (hasBias) {
            DataCopyPad(loaded[tileLen], biasGm[start], burst, noPadding);
        }
        inputs.EnQue(loaded);

        loaded = inputs.DeQue<T>();
        LocalTensor<T> result = results.AllocTensor<T>();
        Muls(result, loaded, T(data.alpha), count);
        if constexpr (hasBias) {
            Add(result, result, loaded[tileLen], count);
        }
        results.EnQue(result);
        inputs.FreeTensor(loaded);

        result = results.DeQue<T>();
        DataCopyPad(yGm[start], result, burst);
        results.FreeTensor(result);
    }
}
