// PTO's tile instructions. `job` chooses what to do, so that one build serves every test.
#include <pto/pto-inst.hpp>
#include <pto/common/constants.hpp>

using namespace pto;

enum Job { BY_MASK, BY_INDEX, BY_COMPARISON, UNPLACED, PADDED, THREE_DIMENSIONS };

template <typename T>
using Matrix = GlobalTensor<T, Shape<1, 1, 1, DYNAMIC, DYNAMIC>, Stride<1, 1, 1, DYNAMIC, 1>>;
template <typename T, int cols>
using Rows = Tile<TileType::Vec, T, 3, cols>;

PTO_INTERNAL void HandOver(pipe_t from, pipe_t to) {
    set_flag(from, to, EVENT_ID0);
    wait_flag(from, to, EVENT_ID0);
}

template <typename T, typename TileData>
PTO_INTERNAL void Store(__gm__ T* out, TileData& tile) {
    Matrix<T> view(out, {tile.GetValidRow(), tile.GetValidCol()}, {TileData::Cols});
    HandOver(PIPE_V, PIPE_MTE3);
    TSTORE(view, tile);
}

// x is 3 x 80, of which the left 64 columns are loaded into a tile of 4 x 72.
template <typename T>
__global__ AICORE void tiles(__gm__ T __in__* x, __gm__ int32_t* numbers, __gm__ T __out__* values,
                             __gm__ int32_t* positions, int job) {
    using Wide = Tile<TileType::Vec, T, 4, 72, BLayout::RowMajor, DYNAMIC, DYNAMIC>;
    Wide wide(4, 72);
    if (job != UNPLACED) TASSIGN(wide, 0);
    wide.SetValidShape(3, 64);
    Matrix<T> left(nullptr, {3, 64}, {80});
    TASSIGN(left, x);
    TLOAD(wide, left);

    Rows<T, 16> picked;
    TASSIGN<2048>(picked);
    if (job == BY_MASK) {
        HandOver(PIPE_MTE2, PIPE_V);
        TGATHER<decltype(picked), Wide, MaskPattern::P0100>(picked, wide);
        Store(values, picked);
    } else if (job == BY_INDEX) {
        Rows<int32_t, 16> indices, tmp;
        TASSIGN(indices, 3072);
        TASSIGN(tmp, 4096);
        GlobalTensor<int32_t, Shape<1, 1, 1, 3, 16>, Stride<1, 1, 1, 16, 1>> given(numbers);
        TLOAD(indices, given);
        HandOver(PIPE_MTE2, PIPE_V);
        TGATHER(picked, wide, indices, tmp);
        Store(values, picked);
    } else if (job == BY_COMPARISON) {
        using Column = Tile<TileType::Vec, int32_t, 64, 1, BLayout::ColMajor, DYNAMIC, 1>;
        Column limits(3), counts(3);
        Rows<int32_t, 16> hits;
        Rows<uint8_t, 32> bits;
        TASSIGN(limits, 3072);
        TASSIGN(counts, 4096);
        TASSIGN(hits, 5120);
        TASSIGN(bits, 6144);
        GlobalTensor<int32_t, Shape<1, 1, 1, 3, 1>, Stride<1, 1, 1, 1, 1>, Layout::DN> given(numbers);
        TLOAD(limits, given);
        HandOver(PIPE_MTE2, PIPE_V);
        TGATHER<decltype(hits), Wide, Column, Column, decltype(bits), CmpMode::GT>(hits, wide, limits, counts, bits, 1000);
        hits.SetValue(15, counts.GetValue(2));
        HandOver(PIPE_S, PIPE_MTE3);
        Store(positions, hits);
    } else if (job == PADDED) {
        Tile<TileType::Vec, T, 3, 64, BLayout::RowMajor, 3, 64, SLayout::NoneBox, 512, PadValue::Zero> padded;
        TASSIGN(padded, 4096);
        TLOAD(padded, left);
    } else if (job == THREE_DIMENSIONS) {
        GlobalTensor<T, Shape<1, 1, 3, 1, 64>, Stride<1, 1, 80, 80, 1>> slabs(x);
        TLOAD(wide, slabs);
    }
}

// The host's side, which a launch through vizkit leaves out.
template <typename T>
void Launch(T* x, int32_t* numbers, T* values, int32_t* positions, void* stream) {
    tiles<T><<<1, nullptr, stream>>>(x, numbers, values, positions, BY_MASK);
}
template void Launch<float>(float* x, int32_t* numbers, float* values, int32_t* positions, void* stream);
