// y[i] = factor * x[i], for a list of up to three tensors.
#include "register/op_def_registry.h"

namespace ops {
class ScaleList : public OpDef {
public:
    explicit ScaleList(const char* name) : OpDef(name) {
        this->Input("x").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Output("y").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        this->Attr("factor").AttrType(REQUIRED).Float();
        this->AICore().AddConfig("ascend910b");
    }
};

OP_ADD(ScaleList);
}  // namespace ops
