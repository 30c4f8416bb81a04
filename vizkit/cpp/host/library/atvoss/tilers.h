// The newer chips' ready-made tilers. A host shared with older chips names them, and is refused if it calls one.
#pragma once

#include "../platform_helpers.h"
#include "../refused.h"
#include "graphs.h"
#include "structs.h"

namespace optiling {}

namespace Ops::Base {

using namespace optiling;
using namespace ReduceOpTmpl;

struct ElewiseCompileInfo {
    uint64_t coreNum = 0, ubSize = 0;
};
struct BroadcastCompileInfo {
    bool isAscendC = false;
    uint64_t coreNum = 0, ubSize = 0;
};
struct ReduceOpCompileInfo {
    uint64_t vectorCoreNum = 0, ubSize = 0, cacheLineSize = 0, ubBlockSize = 0, vRegSize = 0;
};
struct ReduceOpInputParam {
    uint32_t reservedSize = 0, reservedNode = 0;
    bool isTailAOne = false;
    ge::DataType inputDtype = ge::DT_UNDEFINED, promoteDtpye = ge::DT_UNDEFINED;
    std::vector<int64_t> axes, shape, dimStrides;
};
struct ReduceTilingKey {
    uint32_t patternID = 0, loopARCount = 0, loopInnerARCount = 0;
    bool isContiguous = true, batchInvariant = false;
};
enum class BROADCAST_KERNEL_TYPE : uint32_t { KERNEL_TYPE_BOTH, KERNEL_TYPE_NDDMA, KERNEL_TYPE_UB_BROADCAST };

#define VIZKIT_OF_GRAPH template <typename Graph = void, auto...>

struct ElewiseBaseTiling {
    explicit ElewiseBaseTiling(gert::TilingContext*) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_OF_GRAPH VIZKIT_REFUSED_METHOD(ElewiseBaseTiling, Result, Name)
    VIZKIT_METHOD(ge::graphStatus, DoTiling) VIZKIT_METHOD(ge::graphStatus, DoTiling4Bits)
    VIZKIT_METHOD(ge::graphStatus, DoTiling24B) VIZKIT_METHOD(ge::graphStatus, DoTiling32B)
    VIZKIT_METHOD(int64_t, GetBlockDim) VIZKIT_METHOD(int64_t, GetNumBlocks) VIZKIT_METHOD(int64_t, GetScheMode)
    VIZKIT_METHOD(void, SetScalar)
#undef VIZKIT_METHOD
};

template <typename...>
struct BroadcastBaseTiling {
    explicit BroadcastBaseTiling(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_OF_GRAPH VIZKIT_REFUSED_METHOD(BroadcastBaseTiling, Result, Name)
    VIZKIT_METHOD(ge::graphStatus, DoTiling) VIZKIT_METHOD(uint64_t, GetSchMode) VIZKIT_METHOD(void, SetScalar)
    VIZKIT_METHOD(void, SetOpInputStorageShapes)
#undef VIZKIT_METHOD
};

VIZKIT_OF_GRAPH VIZKIT_REFUSED(ge::graphStatus, Tiling4ReduceOp)

namespace ReduceOpTmpl {
VIZKIT_OF_GRAPH VIZKIT_REFUSED(ge::graphStatus, GetConstInputData)
VIZKIT_REFUSED(ge::graphStatus, GetInputParam) VIZKIT_REFUSED(ge::graphStatus, GetInputDtype)
VIZKIT_REFUSED(ge::graphStatus, GetInputShape) VIZKIT_REFUSED(ge::graphStatus, GetInputStorageShape)
}  // namespace ReduceOpTmpl

#undef VIZKIT_OF_GRAPH

}  // namespace Ops::Base

#define GEN_REDUCE_TILING_KEY(...) ::vizkit::host::unmodelled("GEN_REDUCE_TILING_KEY")
