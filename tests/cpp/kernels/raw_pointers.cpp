// Each way is one use of raw pointers. x has 8 floats, h 8 halves, n 8 int32s; y and g are outputs like x and h.
#include "kernel_operator.h"
using namespace AscendC;

const __gm__ int32_t SQUARES[8] = {0, 1, 4, 9, 16, 25, 36, 49};

struct Pair {
    int32_t first, second;
};
struct Record {
    Pair pair;
    char letter;
    int32_t low : 4, high : 4;
};
__aicore__ inline int32_t Sum(Pair pair) { return pair.first + pair.second; }
__aicore__ inline half Twice(half value) { return value * 2; }

extern "C" __global__ __aicore__ void raw(__gm__ float* x, __gm__ half* h, __gm__ int32_t* n, __gm__ float* y,
                                          __gm__ half* g, int way) {
    TPipe pipe;
    TBuf<> held, next;
    pipe.InitBuffer(held, 32);
    pipe.InitBuffer(next, 32);
    LocalTensor<float> tile = held.Get<float>();
    GlobalTensor<float> in, out;
    in.SetGlobalBuffer(x);
    out.SetGlobalBuffer(y);
    if (way == 0) {
        printf("once\n");
        for (int i = 0; i < 8; i++) y[i] = x[n[i]];
        for (int i = 0; i < 8; i++) g[i] = Twice(h[7 - i]);
    } else if (way == 1) {
        DataCopy(tile, in, 8);
        PipeBarrier<PIPE_ALL>();
        auto ub = (__ubuf__ float*)tile.GetPhyAddr();
        for (int i = 0; i < 8; i++, ub++) *ub += SQUARES[i];
        PipeBarrier<PIPE_ALL>();
        DataCopyPadUB2GMImpl(y, ub - 8, DataCopyExtParams{1, 32, 0, 0, 0});
    } else if (way == 2) {
        auto pairs = (__gm__ Pair*)n;
        const int32_t first = pairs->first, second = pairs->second;
        pairs->first = second, pairs->second = first;
        pairs[1] = pairs[0];
        auto record = (__gm__ Record*)(n + 4);
        Record made;
        made.pair = {Sum(pairs[1]), 9}, made.letter = 'a';
        *record = made;
        n[7] = 0x70;
        ((__gm__ Record*)(n + 4))->letter = 'b';
        struct Nibbles { uint32_t low : 4, high : 4; };
        ((__gm__ Nibbles*)(n + 7))->low = 5;
        memset(y, 0, 32);
        memcpy(y + 1, x, 12);
    } else if (way == 3) {
        y[8] = 1;
    } else if (way == 4) {
        n[0] = *(__ubuf__ int32_t*)tile.GetPhyAddr();
    } else if (way == 5) {
        ((__ubuf__ float*)tile.GetPhyAddr())[8] = 1;
    } else if (way == 6) {
        DataCopy(tile, in, 8);
        n[0] = *(__ubuf__ float*)tile.GetPhyAddr();
    } else if (way == 7) {
        n[0] = GetBlockIdx();
    } else if (way == 8) {
        n[0] = SQUARES[way];
    } else if (way == 9) {
        int32_t unset;
        n[0] = unset;
    } else if (way == 10) {
        n[0] = strlen((const char*)x);
    } else if (way == 11) {
        if (GetBlockIdx() == 1) WriteGmByPassDCache(n + 1, 42), WriteGmByPassDCache(n, 1000);
        if (GetBlockIdx() == 1) return;
        while (ReadGmByPassDCache(n) != 1000) {}
        WriteGmByPassDCache(n + 2, ReadGmByPassDCache(n + 1));
    } else if (way == 12) {
        for (int i = 0; i < 1000; i++) n[0] += x[i * 1024] != 0.5f;
    }
}
