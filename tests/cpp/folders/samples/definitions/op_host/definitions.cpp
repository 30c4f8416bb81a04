// Operators with a host and no kernel, for what a definition can say. One tiler serves all: it reports what it was given.
#include "register/op_def_registry.h"

struct Seen {
    int32_t inputs, outputs;
    int32_t lastDtype, format;
    int64_t lastSize;
    uint8_t low : 3, high : 5;
    int16_t grid[2][2];
};

static ge::graphStatus Report(gert::TilingContext* context) {
    auto* seen = context->GetTilingData<Seen>();
    seen->inputs = context->GetComputeNodeInputNum();
    seen->outputs = context->GetComputeNodeOutputNum();
    seen->lastDtype = context->GetOutputDesc(seen->outputs - 1)->GetDataType();
    seen->lastSize = context->GetOutputShape(seen->outputs - 1)->GetStorageShape().GetShapeSize();
    seen->format = context->GetInputDesc(0)->GetStorageFormat();
    seen->low = 1;
    seen->high = 2;
    seen->grid[1][1] = 9;
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus LikeTheInput(gert::InferShapeContext* context) {
    for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) {
        *context->GetOutputShape(i) = *context->GetInputShape(0);
    }
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus AsAsked(gert::InferDataTypeContext* context) {
    return context->SetOutputDataType(0, static_cast<ge::DataType>(*context->GetAttrs()->GetInt(0)));
}

static ge::graphStatus LeftOpen(gert::InferShapeContext* context) {
    OP_CHECK_IF(context->GetInputShape(0)->GetDimNum() != 1, OP_LOGE(context, "x must be flat"), return ge::GRAPH_FAILED);
    *context->GetOutputShape(0) = gert::Shape({-1, 2});
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus ReadUndeclared(gert::TilingContext* context) {
    Report(context);
    context->GetTilingData<Seen>()->lastSize = context->GetInputTensor(0)->GetData<int64_t>()[1];  // reads: sizes
    return ge::GRAPH_SUCCESS;
}

// Two columns fit a float32, and InferDataType chooses.
struct Convert : ops::OpDef {
    explicit Convert(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_FLOAT16});
        Output("y").DataType({ge::DT_INT8, ge::DT_INT32, ge::DT_FLOAT});
        Attr("dst_type").AttrType(ops::OPTIONAL).Int(ge::DT_INT32);
        SetInferShape(LikeTheInput).SetInferDataType(AsAsked);
        AICore().SetTiling(Report).AddConfig("ascend910b");
    }
};
OP_ADD(Convert);

// Nothing chooses the dtype of y. The A3 takes another for x.
struct Quantize : ops::OpDef {
    explicit Quantize(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_NCHW, ge::FORMAT_NCHW});
        Output("y").DataType({ge::DT_INT8, ge::DT_UINT8});
        Output("scale").ParamType(ops::OPTIONAL).DataType({ge::DT_FLOAT, ge::DT_FLOAT});
        SetInferShape(LikeTheInput);
        ops::OpAICoreConfig wider;
        wider.Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT16});
        AICore().SetTiling(Report).AddConfig("ascend910b");
        AICore().AddConfig("ascend910_93", wider);
    }
};
OP_ADD(Quantize);

// Any x goes with any index, and y follows x. There is no inference.
struct Pick : ops::OpDef {
    explicit Pick(const char* name) : OpDef(name) {
        Input("x").DataTypeList({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_INT8});
        Input("index").DataTypeList({ge::DT_INT32, ge::DT_INT64});
        Output("y").Follow("x");
        Attr("chip").AttrType(ops::OPTIONAL).String("potato");
        Attr("lambda").AttrType(ops::OPTIONAL).Float(1e-6f);
        Attr("pads").AttrType(ops::OPTIONAL).ListListInt({{1, 2}});
        AICore().SetTiling(Report).AddConfig("ascend910b");
    }
};
OP_ADD(Pick);

struct Pool : ops::OpDef {
    explicit Pool(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT, ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_NCHW, ge::FORMAT_NHWC, ge::FORMAT_NCDHW});
        Output("y").Follow("x");
        Attr("data_format").AttrType(ops::OPTIONAL).String("");
        AICore().SetTiling(Report).AddConfig("ascend910b");
    }
};
OP_ADD(Pool);

struct Split : ops::OpDef {
    explicit Split(const char* name) : OpDef(name) {
        Input("sizes").DataType({ge::DT_INT64});
        Output("y").ParamType(ops::DYNAMIC).DataType({ge::DT_FLOAT});
        Attr("axis").AttrType(ops::OPTIONAL).Int();
        SetInferShape(LikeTheInput);
        AICore().SetTiling(ReadUndeclared).AddConfig("ascend910b");
    }
};
OP_ADD(Split);

struct Count : ops::OpDef {
    explicit Count(const char* name) : OpDef(name) {
        Input("x").DataType({ge::DT_FLOAT});
        Output("y").DataType({ge::DT_INT32});
        SetInferShape(LeftOpen);
        AICore().SetTiling(Report).AddConfig("ascend910_93");
    }
};
OP_ADD(Count);
