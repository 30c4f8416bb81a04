#include <stdexcept>

#include "log/log.h"
#include "register/op_impl_registry.h"
#include "sample_math.h"
#include "tiling/platform/platform_ascendc.h"
#include "tiling/tiling_api.h"
#include "../op_kernel/add_bias_tiling_data.h"
#include "../op_kernel/add_bias_tiling_key.h"

namespace optiling {
struct AddBiasCompileInfo {
    int64_t cores;
};

static ge::graphStatus Parse(gert::TilingParseContext* context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->GetCompiledInfo<AddBiasCompileInfo>()->cores = platform.GetCoreNumAiv();
    return ge::GRAPH_SUCCESS;
}

static int64_t Recurse(int64_t depth) { return Recurse(depth + 1) + 1; }  // fault: recurse

// Spoils a tiling that was right. Tests find each line by its comment.
static ge::graphStatus Misbehave(gert::TilingContext* context, AddBiasTilingData* tiling, const std::string& fault) {
    volatile int64_t zero = 0;
    if (fault == "drop_tail") {
        tiling->lastCoreLen -= tiling->lastCoreLen % 32;  // fault: drop_tail
    } else if (fault == "overrun") {
        tiling->lastCoreLen = tiling->coreLen;  // fault: overrun
    } else if (fault == "refuse") {
        OP_LOGE(context, "cannot share %ld elements", tiling->total);  // fault: refuse
        return ge::GRAPH_FAILED;
    } else if (fault == "silent") {
        return ge::GRAPH_FAILED;  // fault: silent
    } else if (fault == "divide") {
        tiling->coreLen = tiling->total / zero;  // fault: divide
    } else if (fault == "null") {
        tiling->total = *reinterpret_cast<int64_t*>(zero);  // fault: null
    } else if (fault == "throw") {
        throw std::runtime_error("no tiling today");  // fault: throw
    } else if (fault == "exit") {
        std::exit(3);  // fault: exit
    } else if (fault == "recurse") {
        tiling->total = Recurse(0);
    } else if (fault == "endless") {
        while (zero == 0) {}  // fault: endless
    } else if (fault == "no_blocks") {
        context->SetBlockDim(0);  // fault: no_blocks
    } else if (fault == "unknown_key") {
        context->SetTilingKey(GET_TPL_TILING_KEY(48, 0));  // fault: unknown_key
    } else if (fault == "library") {
        tiling->total = AscendC::GetDropOutMinTmpSize(ge::Shape({1, 8}), 4, false);  // fault: library
    } else if (fault == "chatter") {
        std::printf("printed by the tiler\n");
        OP_LOGW(context, "logged by the tiler");  // fault: chatter
    }
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext* context) {
    const int64_t total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    const gert::StorageShape* bias = context->GetOptionalInputShape(1);
    if (bias != nullptr && bias->GetStorageShape().GetShapeSize() != total) {
        OP_LOGE(context, "bias must have %ld elements", total);  // refuses: bias
        return ge::GRAPH_FAILED;
    }

    uint32_t tileLen = 32;
    if (total > 1000) {  // chooses: tileLen
        tileLen = 256;
    }
    const uint32_t hasBias = bias != nullptr;
    context->SetTilingKey(GET_TPL_TILING_KEY(tileLen, hasBias));  // sets: key

    const int64_t cores = context->GetCompileInfo<AddBiasCompileInfo>()->cores;
    auto* tiling = context->GetTilingData<AddBiasTilingData>();
    tiling->total = total;  // sets: total
    tiling->coreLen = DivideUp(DivideUp(total, tileLen), cores) * tileLen;  // sets: coreLen
    const int64_t blocks = DivideUp(total, tiling->coreLen);
    tiling->lastCoreLen = total - (blocks - 1) * tiling->coreLen;  // sets: lastCoreLen
    tiling->alpha = *context->GetAttrs()->GetAttrPointer<float>(0);  // sets: alpha
    context->SetBlockDim(blocks);  // sets: blocks
    context->GetWorkspaceSizes(1)[0] = 0;
    return Misbehave(context, tiling, context->GetAttrs()->GetAttrPointer<char>(1));
}

IMPL_OP_OPTILING(AddBias).Tiling(Tile).TilingParse<AddBiasCompileInfo>(Parse);
}  // namespace optiling
