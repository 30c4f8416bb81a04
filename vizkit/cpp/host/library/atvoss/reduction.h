// The newer chips' ready-made tiler for reductions. Its common names, such as MAX_DIM, come with no other header.
#pragma once

#include "../platform_helpers.h"
#include "../refused.h"
#include "graphs.h"
#include "structs.h"

namespace Ops::Base {

using namespace optiling;
using namespace ReduceOpTmpl;

constexpr uint64_t WORKSPACE_SIZE = 16 * 1024 * 1024, BASIC_BLOCK = 64 * 1024;
constexpr uint64_t POST_BUF_SIZE = 8 * 1024, CACHE_BUF_SIZE = 16 * 1024;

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

VIZKIT_ANY_TEMPLATE VIZKIT_REFUSED(ge::graphStatus, Tiling4ReduceOp)

namespace ReduceOpTmpl {
VIZKIT_ANY_TEMPLATE VIZKIT_REFUSED(ge::graphStatus, GetConstInputData)
VIZKIT_REFUSED(ge::graphStatus, GetInputParam) VIZKIT_REFUSED(ge::graphStatus, GetInputDtype)
VIZKIT_REFUSED(ge::graphStatus, GetInputShape) VIZKIT_REFUSED(ge::graphStatus, GetInputStorageShape)
}  // namespace ReduceOpTmpl

}  // namespace Ops::Base

#define GEN_REDUCE_TILING_KEY(...) ::vizkit::host::unmodelled("GEN_REDUCE_TILING_KEY")
