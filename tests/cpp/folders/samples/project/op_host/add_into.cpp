// total += x, in place. The tiler gives key 3 to more than 1,000 elements, and the kernel has no such key.
#include "add_into_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {
static ge::graphStatus TileAddInto(gert::TilingContext* context) {
    const uint32_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    AddIntoTilingData tiling;
    tiling.set_count(count);  // sets: count
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->SetBlockDim(1);  // sets: blocks
    if (count > 1000) {  // chooses: key
        context->SetTilingKey(3);  // fault: unknown_key
    } else {
        context->SetTilingKey(1);  // sets: key
    }
    return ge::GRAPH_SUCCESS;
}
}  // namespace optiling

namespace ops {
class AddInto : public OpDef {
public:
    explicit AddInto(const char* name) : OpDef(name) {
        this->Input("total").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        this->Output("total").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        this->AICore().SetTiling(optiling::TileAddInto).AddConfig("ascend910b");
    }
};

OP_ADD(AddInto);
}  // namespace ops
