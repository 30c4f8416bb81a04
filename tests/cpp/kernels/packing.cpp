// The 950's packing stores. `job` chooses what to do, so that one build serves every test.
#include "kernel_operator.h"

using namespace AscendC;
using Reg::StoreDist;

enum Job { HALVES, QUARTERS, HALVES_OF_16_BITS, IN_PLACE, WHOLE, NOT_LOADED, SOURCE_CHANGED };

template <StoreDist dist, typename Narrow, typename Wide>
__simd_vf__ inline void Pack(__ubuf__ Narrow* dst, __ubuf__ Wide* src, uint32_t count, int job) {
    constexpr uint32_t lanes = 256 / sizeof(Wide);
    Reg::RegTensor<Wide> reg;
    for (uint32_t first = 0; count > 0; first += lanes) {
        Reg::MaskReg mask = Reg::UpdateMask<Wide>(count);
        if (job != NOT_LOADED) Reg::LoadAlign(reg, src + first);
        Reg::StoreAlign<Narrow, dist>(dst + first, (Reg::RegTensor<Narrow>&)reg, mask);
        if (job == SOURCE_CHANGED) Reg::StoreAlign<Narrow, dist>(dst + first, (Reg::RegTensor<Narrow>&)reg, mask);
    }
}

// x and y are 640 bytes each.
extern "C" __global__ __aicore__ void packing(GM_ADDR x, GM_ADDR y, uint32_t count, int job) {
    GlobalTensor<uint8_t> xGm, yGm;
    xGm.SetGlobalBuffer(x);
    yGm.SetGlobalBuffer(y);
    LocalTensor<uint8_t> wide(TPosition::VECCALC, 0, 640);
    LocalTensor<uint8_t> narrow(TPosition::VECCALC, 1024, 640);
    DataCopy(wide, xGm, 640);
    DataCopy(narrow, yGm, 640);
    PipeBarrier<PIPE_ALL>();

    LocalTensor<uint8_t> result = job == IN_PLACE || job == SOURCE_CHANGED ? wide : narrow;
    auto* src = (__ubuf__ int32_t*)wide.GetPhyAddr();
    auto* dst = (__ubuf__ int8_t*)result.GetPhyAddr();
    if (job == QUARTERS) Pack<StoreDist::DIST_PACK4_B32>(dst, src, count, job);
    else if (job == HALVES_OF_16_BITS) Pack<StoreDist::DIST_PACK_B16>(dst, (__ubuf__ int16_t*)src, count, job);
    else if (job == WHOLE) Pack<StoreDist::DIST_NORM>((__ubuf__ int32_t*)dst, src, count, job);
    else Pack<StoreDist::DIST_PACK_B32>((__ubuf__ int16_t*)dst, src, count, job);
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, result, 640);
}
