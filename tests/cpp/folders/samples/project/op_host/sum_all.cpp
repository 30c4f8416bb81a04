// y = sum(x) twice over: `y` through the workspace and a SyncAll, and `added` by atomic adds into an output that starts as zero.
// The tiler gives every 32 elements a block, however few cores there are.
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "../op_kernel/plain_tilings.h"

static ge::graphStatus TileSumAll(gert::TilingContext* context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    auto* tiling = context->GetTilingData<SumAllTilingData>();
    tiling->count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    tiling->blockLen = 32;
    const uint32_t blocks = (tiling->count + tiling->blockLen - 1) / tiling->blockLen;
    context->SetBlockDim(blocks);  // fault: too_many_blocks
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + blocks * sizeof(float);
    context->SetNeedAtomic(true);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferSumAllShape(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = gert::Shape({1});
    *context->GetOutputShape(1) = gert::Shape({1});
    return ge::GRAPH_SUCCESS;
}

namespace ops {
class SumAll : public OpDef {
public:
    explicit SumAll(const char* name) : OpDef(name) {
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Output("added").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).InitValue(0);
        this->SetInferShape(InferSumAllShape);
        this->AICore().SetTiling(TileSumAll).AddConfig("ascend910b");
    }
};

OP_ADD(SumAll);
}  // namespace ops
