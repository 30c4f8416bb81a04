// Copies for kernels whose tensors fit in UB. Each waits until it is done.
#pragma once

#include "kernel_operator.h"

using namespace AscendC;

template <typename T>
__aicore__ inline LocalTensor<T> Load(TPipe& pipe, TBuf<TPosition::VECCALC>& buffer, GM_ADDR source, uint32_t count) {
    GlobalTensor<T> gm;
    gm.SetGlobalBuffer((__gm__ T*)source);
    pipe.InitBuffer(buffer, count * sizeof(T));
    LocalTensor<T> values = buffer.Get<T>();
    DataCopyPad(values, gm, DataCopyExtParams{1, uint32_t(count * sizeof(T)), 0, 0, 0}, DataCopyPadExtParams<T>{false, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
    return values;
}

template <typename T>
__aicore__ inline void Store(GM_ADDR destination, const LocalTensor<T>& values, uint32_t count) {
    GlobalTensor<T> gm;
    gm.SetGlobalBuffer((__gm__ T*)destination);
    PipeBarrier<PIPE_ALL>();
    DataCopyPad(gm, values, DataCopyExtParams{1, uint32_t(count * sizeof(T)), 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
}
