// y = ±rtol * x + seed + sum(steps). Two attributes are named like options of vizkit's, and there is no inference.
#include "register/op_def_registry.h"
#include "../op_kernel/plain_tilings.h"

static ge::graphStatus TileShift(gert::TilingContext* context) {
    const gert::RuntimeAttrs* attributes = context->GetAttrs();
    const auto* steps = attributes->GetListInt(3);
    int64_t shift = *attributes->GetInt(0);
    for (size_t i = 0; i < steps->GetSize(); ++i) {
        shift += steps->GetData()[i];
    }

    // The struct is filled here, and then copied.
    ShiftTilingData tiling;
    tiling.count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();  // sets: count
    tiling.factor = *attributes->GetFloat(1) * (*attributes->GetBool(2) ? -1 : 1);  // sets: factor
    tiling.shift = shift;  // sets: shift
    *context->GetTilingData<ShiftTilingData>() = tiling;  // copies: tiling
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

namespace ops {
class Shift : public OpDef {
public:
    explicit Shift(const char* name) : OpDef(name) {
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Attr("seed").AttrType(OPTIONAL).Int(7);
        this->Attr("rtol").AttrType(OPTIONAL).Float(1.0f);
        this->Attr("negate").AttrType(OPTIONAL).Bool(false);
        this->Attr("steps").AttrType(OPTIONAL).ListInt({10, 20});
        this->AICore().SetTiling(TileShift).AddConfig("ascend910b");
    }
};

OP_ADD(Shift);
}  // namespace ops
