// A host with no kernel. Its tiling data is what the contexts told it, and the attribute `act` picks something more to do.
#include <unistd.h>

#include "log/log.h"
#include "register/op_def_registry.h"
#include "tiling/platform/platform_ascendc.h"

ASCENDC_TPL_ARGS_DECL(Reporter,
    ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_BF16),
    ASCENDC_TPL_UINT_DECL(ranged, 3, ASCENDC_TPL_UI_RANGE, 2, 0, 2, 7, 8),
    ASCENDC_TPL_UINT_DECL(mixed, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_MIX, 1, 4, 5, 90),
    ASCENDC_TPL_BOOL_DECL(flag, 0, 1));
ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIV_1_0), ASCENDC_TPL_DATATYPE_SEL(T, C_DT_BF16),
        ASCENDC_TPL_UINT_SEL(ranged, ASCENDC_TPL_UI_RANGE, 1, 7, 8), ASCENDC_TPL_UINT_SEL(mixed, ASCENDC_TPL_UI_LIST, 90),
        ASCENDC_TPL_BOOL_SEL(flag, 1)), );

namespace {
struct Report {
    uint64_t cores, vectorCores, cubeCores, ub, wholeUb, l1, l2, systemWorkspace, architecture;
    int64_t secondPresent, optional, lastMember, requests, value, lastOfRows;
};

int64_t requests = 0;

int64_t Length(const gert::StorageShape* shape) { return shape ? shape->GetStorageShape().GetDim(0) : -1; }

ge::graphStatus Tile(gert::TilingContext* context) {
    using platform_ascendc::CoreMemType;
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    Report* report = context->GetTilingData<Report>();
    report->cores = platform.GetCoreNum();
    report->vectorCores = platform.GetCoreNumAiv();
    report->cubeCores = platform.GetCoreNumAic();
    platform.GetCoreMemSize(CoreMemType::UB, report->ub);
    platform.GetCoreMemSize(CoreMemType::L1, report->l1);
    platform.GetCoreMemSize(CoreMemType::L2, report->l2);
    context->GetPlatformInfo()->GetLocalMemSize(fe::LocalMemType::UB, report->wholeUb);
    report->systemWorkspace = platform.GetLibApiWorkSpaceSize();
    report->architecture = static_cast<uint64_t>(platform.GetCurNpuArch());

    report->secondPresent = Length(context->GetInputShape(1));
    report->optional = Length(context->GetOptionalInputShape(1));
    report->lastMember = Length(context->GetDynamicInputShape(2, 1));
    report->requests = ++requests;
    report->lastOfRows = static_cast<const int64_t*>(context->GetAttrs()->GetListListInt(1)->Get(1)->GetData())[1];

    const int32_t* values = context->GetDynamicInputTensor(2, 1)->GetData<int32_t>();
    const std::string act = context->GetAttrs()->GetStr(0);
    std::string entry;
    if (act == "read") {
        report->value = values[2];  // reads: values
    } else if (act == "sleep") {
        sleep(1000);  // sleeps
    } else if (act == "ask") {
        context->GetPlatformInfo()->GetPlatformRes("SoCInfo", "prefetch_num", entry);  // asks
    } else if (act == "flood") {
        while (true) { OP_LOGW(context, "more"); std::puts("more"); }
    } else if (act != "none") {
        OP_LOGE(context, "no act is called %s", act.c_str());
        return ge::GRAPH_FAILED;
    }
    ASCENDC_TPL_SEL_PARAM(context, ge::DT_BF16, 7, 90, true);
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Misspelt).Tiling(Tile);
}  // namespace

namespace ops {
class Reporter : public OpDef {
public:
    explicit Reporter(const char* name) : OpDef(name) {
        this->Input("x").DataTypeList({ge::DT_FLOAT, ge::DT_BF16});
        this->Input("extra").ParamType(OPTIONAL).DataType({ge::DT_INT64});
        this->Input("parts").ParamType(DYNAMIC).DataType({ge::DT_INT32});
        this->Output("y").Follow("x", FollowType::DTYPE).InitValue({ScalarType::FLOAT32, 1.5});
        this->Attr("act").String();
        this->Attr("rows").AttrType(OPTIONAL).ListListInt({{1}, {2, 3}});
        this->Attr("epsilon").AttrType(OPTIONAL).Float(1e-6f);

        OpAICoreConfig older;
        older.Input("x").DataType({ge::DT_FLOAT16});
        older.ExtendCfgInfo("opFile.value", "reporter_310p");
        this->AICore().SetTiling(Tile).AddConfig("ascend910b").AddConfig("ascend310p", older);
    }
};

OP_ADD(Reporter);
}  // namespace ops
