// The newer chips' ready-made elementwise tiler. A host shared with older chips names it. A call is refused.
#pragma once

#include "../log_text.h"
#include "../refused.h"
#include "structs.h"

namespace Ops::Base {

using namespace optiling;

constexpr uint64_t OP_KEY_OFFSET = 100'000'000'000'000;
constexpr int64_t BITS_NUM = 8, DEFAULT_SCHEMODE = 1;
enum class BITS_SIZE { BITS1_SIZE = 1, BITS8_SIZE = 8, BITS16_SIZE = 16, BITS32_SIZE = 32, BITS64_SIZE = 64 };

struct ElewiseCompileInfo {
    uint64_t coreNum = 0, ubSize = 0;
};
struct ComputeParams {
    int64_t maxDtypeBits, minDtypeBits;
    std::vector<int64_t> extraSize, bufferDivisor;
};
struct ElewiseTilingParams {
    int64_t coreNum;
    gert::Shape shape;
    int64_t ubSize;
    std::map<uint64_t, ComputeParams> computeMap;
};
struct ElewiseTilingData {
    uint64_t innerKey;
    int64_t dim0, ubFormer, blockFormer, blockNum, coreNum;
    int64_t ubLoopOfFormerBlock, ubLoopOfTailBlock, ubTailOfFormerBlock, ubTailOfTailBlock, elemNum;
};

struct ElewiseBaseTiling {
    explicit ElewiseBaseTiling(gert::TilingContext*) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_ANY_TEMPLATE VIZKIT_REFUSED_METHOD(ElewiseBaseTiling, Result, Name)
    VIZKIT_METHOD(ge::graphStatus, DoTiling) VIZKIT_METHOD(ge::graphStatus, DoTiling4Bits)
    VIZKIT_METHOD(ge::graphStatus, DoTiling24B) VIZKIT_METHOD(ge::graphStatus, DoTiling32B)
    VIZKIT_METHOD(int64_t, GetBlockDim) VIZKIT_METHOD(int64_t, GetNumBlocks) VIZKIT_METHOD(int64_t, GetScheMode)
    VIZKIT_METHOD(void, SetScalar)
#undef VIZKIT_METHOD
};

VIZKIT_REFUSED(ge::graphStatus, ElewiseTiling) VIZKIT_REFUSED(bool, IsSameElewiseShape)

}  // namespace Ops::Base
