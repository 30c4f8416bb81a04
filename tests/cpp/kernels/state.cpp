// Uses of the mask and of TPipe that only C++ can write. Each leaves y as ones where it ran, and zeros elsewhere.
#include "kernel_operator.h"
using namespace AscendC;

__aicore__ inline LocalTensor<half> Tile() {
    TBuf<> tile;
    GetTPipePtr()->InitBuffer(tile, 512);
    Duplicate(tile.Get<half>(), 0, 256);
    return tile.Get<half>();
}

__aicore__ inline void Store(GM_ADDR y, const LocalTensor<half>& tile) {
    GlobalTensor<half> yGm;
    yGm.SetGlobalBuffer((__gm__ half*)y);
    SetFlag<HardEvent::V_MTE3>(0), WaitFlag<HardEvent::V_MTE3>(0);
    DataCopy(yGm, tile, 256);
}

extern "C" __global__ __aicore__ void state(GM_ADDR y, int variant) {
    if (variant == 0) {  // the destructor waits for the store, so the next TPipe may use the same bytes
        TPipe earlier;
        Store(y, Tile());
    }
    TPipe pipe;
    const auto tile = Tile();
    if (variant == 1) TPipe second;
    if (variant == 2 || variant == 3) {
        SetMaskCount();
        if (variant == 2) SetVectorMask<half, MaskMode::COUNTER>(5);
        if (variant == 3) SetVectorMask<half>(5);
        Duplicate<half, false>(tile, 1, MASK_PLACEHOLDER, 1, 1, 8);
        InitSocState();
    }
    if (variant == 4) {
        uint64_t mask[1] = {7};
        Duplicate(tile, 1, mask, 1, 1, 8);
    }
    if (variant == 5) {
        TQue<TPosition::VECIN, 0> queue;
        pipe.InitBuffer(queue, 2, 32);
        LocalTensor<half> first, second;
        queue.AllocTensor(first), queue.AllocTensor(second);
        queue.EnQue(first), queue.EnQue(second);
        queue.DeQue(second), queue.DeQue(first);
        Duplicate(tile, 1, second.GetPhyAddr() > first.GetPhyAddr() ? 2 : 1);
        queue.FreeTensor(first), queue.FreeTensor(second);
    }
    Store(y, tile);
}
