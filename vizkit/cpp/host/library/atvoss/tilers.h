// The newer chips' ready-made tilers. A host shared with older chips names them, and is refused if it calls one.
#pragma once

#include "../platform_helpers.h"
#include "../refused.h"
#include "../tiling_helpers.h"
#include "structs.h"

namespace optiling {}

namespace Ops::Base {

using namespace optiling;

struct ElewiseCompileInfo {
    uint64_t coreNum = 0, ubSize = 0;
};
struct BroadcastCompileInfo {
    bool isAscendC = false;
    uint64_t coreNum = 0, ubSize = 0;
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

}  // namespace Ops::Base
