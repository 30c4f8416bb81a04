// y = x[:count[0]]. Both the inference and the tiler read the value of `count`.
#include "register/op_def_registry.h"
#include "../op_kernel/plain_tilings.h"

static ge::graphStatus TileTakeFirst(gert::TilingContext* context) {
    context->GetTilingData<TakeFirstTilingData>()->count = context->GetInputTensor(1)->GetData<int32_t>()[0];  // sets: count
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferTakeFirstShape(gert::InferShapeContext* context) {
    *context->GetOutputShape(0) = gert::Shape({context->GetInputTensor(1)->GetData<int32_t>()[0]});
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferTakeFirstDtype(gert::InferDataTypeContext* context) {
    return context->SetOutputDataType(0, context->GetInputDataType(0));
}

namespace ops {
class TakeFirst : public OpDef {
public:
    explicit TakeFirst(const char* name) : OpDef(name) {
        this->Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Input("count").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND}).ValueDepend(REQUIRED);
        this->Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->SetInferShape(InferTakeFirstShape).SetInferDataType(InferTakeFirstDtype);
        this->AICore().SetTiling(TileTakeFirst).AddConfig("ascend910b");
    }
};

OP_ADD(TakeFirst);
}  // namespace ops
