// The newer chips' ready-made broadcasting tiler, which is refused by name, and the constants that come with it.
#pragma once

#include "../platform_helpers.h"
#include "../refused.h"
#include "../tiling_helpers.h"
#include "structs.h"

namespace Ops::Base {

constexpr uint64_t BROADCAST_OP_KEY_OFFSET = 100'000'000'000'000, BROADCAST_COMPUTE_KEY_OFFSET = 1'000'000;
constexpr uint64_t BROADCAST_MAX_DIMS = 8, BROADCAST_MAX_DIMS_NUM = 8, DIM_TWO = 2, DIM_THREE = 3;
constexpr uint64_t DEFAULT_TILING_WORKSPACE_SIZE = 16 * 1024 * 1024, HALF_CORE_NUM_DIVIDE = 2;
constexpr int64_t PER_CORE_MIN_UB_BYTE = 8 * 1024, SINGLE_CORE_SIZE_LIMIT = 8 * 1024, BROADCAST_BITS_NUM = 8;
constexpr int64_t CACHE_LINE = 128, CACHE_LINE_512 = 512, DB_LOOP = 2, VALUE_TWO = 2;
constexpr uint32_t BLOCK_LENGTH = 32;
enum class BROADCAST_BITS_SIZE { BITS1_SIZE = 1, BITS8_SIZE = 8, BITS16_SIZE = 16, BITS32_SIZE = 32, BITS64_SIZE = 64 };
enum class BROADCAST_KERNEL_TYPE : uint32_t { KERNEL_TYPE_BOTH, KERNEL_TYPE_NDDMA, KERNEL_TYPE_UB_BROADCAST };

struct BroadcastCompileInfo {
    bool isAscendC = false;
    uint64_t coreNum = 0, ubSize = 0;
};
struct BroadcastComputeParams {
    int64_t maxDtypeBits, minDtypeBits;
    std::vector<int64_t> extraSize, bufferDivisor;
};
struct BroadcastTilingParams {
    int64_t coreNum;
    std::vector<gert::Shape> inShape;
    std::vector<gert::Stride> inStride;
    gert::Shape outShape;
    int64_t ubSize;
    bool preferMultiCore = false, inputAllContiguous = true;
    std::map<uint64_t, BroadcastComputeParams> computeMap;
};
struct BroadcastTilingData {
    std::vector<std::vector<int64_t>> dims, strides;
    std::vector<int64_t> outputDims, outputStrides;
    uint64_t innerKey;
    int64_t shapeLen, ubSplitAxis, ubFormer, blockFormer, ubOuter, ubTail, ubFormerLastAxis, ubOuterLastAxis;
    int64_t ubTailLastAxis, minDtypeBlockAlignSize, blockNum, blockTail, dimProductBeforeUbInner, elemNum;
};

template <typename...>
struct BroadcastBaseTiling {
    explicit BroadcastBaseTiling(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_ANY_TEMPLATE VIZKIT_REFUSED_METHOD(BroadcastBaseTiling, Result, Name)
    VIZKIT_METHOD(ge::graphStatus, DoTiling) VIZKIT_METHOD(uint64_t, GetSchMode) VIZKIT_METHOD(void, SetScalar)
    VIZKIT_METHOD(void, SetOpInputStorageShapes)
#undef VIZKIT_METHOD
};

VIZKIT_REFUSED(ge::graphStatus, BroadcastTiling) VIZKIT_REFUSED(ge::graphStatus, DoBrodcastTiling)
VIZKIT_REFUSED(ge::graphStatus, DimensionCollapse) VIZKIT_REFUSED(ge::graphStatus, DoDimensionCollapse)
VIZKIT_REFUSED(ge::graphStatus, IsTensorContiguous)

}  // namespace Ops::Base
