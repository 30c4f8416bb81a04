// One branch for each group of calls in test_less_common_calls.py, which has the same in Python.
#include "kernel_operator.h"
using namespace AscendC;

extern "C" __global__ __aicore__ void less_common(GM_ADDR x, GM_ADDR y, GM_ADDR flags, int32_t which) {
    GlobalTensor<float> xGm, yGm;
    GlobalTensor<int32_t> flagsGm;
    xGm.SetGlobalBuffer((__gm__ float*)x);
    yGm.SetGlobalBuffer((__gm__ float*)y);
    flagsGm.SetGlobalBuffer((__gm__ int32_t*)flags);
    TPipe pipe;
    TBuf<> first, second, third;
    pipe.InitBuffer(first, 512);
    pipe.InitBuffer(second, 512);
    pipe.InitBuffer(third, 8192);
    auto a = first.Get<float>(), out = second.Get<float>(), spare = third.Get<float>();
    auto held = spare.ReinterpretCast<int32_t>();
    const int64_t block = GetBlockIdx();
    DataCopy(a, xGm, 128);
    Duplicate(out, 0.0f, 128);
    PipeBarrier<PIPE_ALL>();

    if (which == 0) {
        ReduceSum(spare, a, spare, 100);
        Adds(out, a, GetAccVal<float>(), 64);
        Adds(out[64], a[64], GetReduceRepeatSumSpr<float>(), 64);
    } else if (which == 1) {
        float value, index;
        WholeReduceMax(spare, a, 64, 2, 1, 1, 8);
        GetReduceMaxMinCount(value, index);
        GetReduceRepeatMaxMinSpr(value, index);
        out.SetValue(0, value);
        out.SetValue(1, float(*reinterpret_cast<uint32_t*>(&index)));
    } else if (which == 2) {
        Compare(a, a[64], CMPMODE::GT, 64, {});
        GetCmpMask(spare);
        Select<float, SELMODE::VSEL_CMPMASK_SPR>(out, a, a[64], 1, {});
        SetCmpMask(a);
        Select(out[64], spare.ReinterpretCast<uint8_t>(), a[64], 1, {});
    } else if (which == 3) {
        out = a * a;
        out = out - a;
        spare.ReinterpretCast<uint8_t>() = out > a;
        Select(out, spare.ReinterpretCast<uint8_t>(), out, a, SELMODE::VSEL_TENSOR_TENSOR_MODE, 128);
    } else if (which == 4) {
        AddReluCast(spare.ReinterpretCast<half>(), a, a[64], 64);
        SubReluCast(spare.ReinterpretCast<half>()[64], a, a[64], 64);
        Cast(out, spare.ReinterpretCast<half>(), RoundMode::CAST_NONE, 128);
    } else if (which == 5) {
        Transpose(out, a, spare.ReinterpretCast<uint8_t>(), {2, 4, 2, 8, TransposeType::TRANSPOSE_NCHW2NHWC});
    } else if (which == 6) {
        RepeatReduceSum(out, a, 2, 10, 0, 1, 3, 8);
        out.SetValue(8, ScalarGetCountOfValue<0>(0xF0));
        out.SetValue(9, ScalarGetSFFValue<1>(0xF0));
        out.SetValue(10, ScalarCountLeadingZero(0xF0));
        out.SetValue(11, CountBitsCntSameAsSignBit(-0xF0));
        out.SetValue(12, GetBitCount<1>(0xF0));
        out.SetValue(13, GetSFFValue<1>(0));
        out.SetValue(14, CountLeadingZero(0));
    } else if (which == 7) {
        TBufPool<TPosition::VECCALC> early, late;
        TBuf<> doubled, again;
        pipe.InitBufPool(early, 512);
        pipe.InitBufPool(late, 512, early);
        early.InitBuffer(doubled, 512);
        Add(doubled.Get<float>(), a, a, 128);
        early.Reset();
        late.InitBuffer(again, 512);
        Add(out, again.Get<float>(), a, 128);
    } else if (which == 8) {
        const uint32_t shape[] = {2, 2};
        a.SetShapeInfo(ShapeInfo(2, shape));
        DumpTensor(a, 7, GetShapeSize(a.GetShapeInfo()) - 1, a.GetShapeInfo());
        DumpAccChkPoint(xGm, 8, 8, 2);
    } else if (which == 12) {
        auto scaled = spare.ReinterpretCast<half>()[512];
        Cast(held, a, RoundMode::CAST_FLOOR, 128);
        SetDeqScale(half(0.5));
        AddDeqRelu(scaled, held, held[64], 64);
        CastDeq(scaled[64], held, 32);
        CastDequant(scaled[96], held[32], 32);
        Cast(out, scaled, RoundMode::CAST_NONE, 128);
    } else if (which == 13) {
        Trap();
    } else if (which == 14) {
        LocalMemAllocator<> allocator;
        auto whole = allocator.Alloc<float>(128), next = allocator.Alloc<float, 128>();
        Adds(next, whole, float(allocator.GetCurAddr()), 128);  // these lie where `out` and `a` do
    } else {  // each block adds x to the row that the one before it stored
        if (which == 11) InitDetermineComputeWorkspace(flagsGm, held), SyncAll(), WaitPreBlock(flagsGm, held);
        if (which == 10 && block) IBWait(flagsGm, held, block - 1, 0);
        for (int64_t turn = 0; which == 9 && turn < block; turn++) CrossCoreSetFlag<0, PIPE_MTE3>(3), CrossCoreWaitFlag(3);
        if (block) DataCopy(out, yGm[128 * (block - 1)], 128);
        PipeBarrier<PIPE_ALL>();
        Add(out, out, a, 128);
    }

    TQueSync<PIPE_V, PIPE_MTE3> computed;
    computed.SetFlag(0);
    computed.WaitFlag(0);
    DataCopy(yGm[128 * block], out, 128);
    for (int64_t turn = block; which == 9 && turn < 3; turn++) CrossCoreSetFlag<0, PIPE_MTE3>(3), CrossCoreWaitFlag(3);
    if (which == 10 && block < 2) IBSet(flagsGm, held, block, 0);
    if (which == 11) NotifyNextBlock(flagsGm, held);
}
