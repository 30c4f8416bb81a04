// A host with no kernel, which calls the toolkit's libraries. Its attribute names what the tiler does.
#include <nlohmann/json.hpp>

#include "atvoss/broadcast/broadcast_tiling.h"
#include "atvoss/elewise/elewise_tiling.h"
#include "atvoss/reduce/reduce_tiling.h"
#include "base/alog_pub.h"
#include "hccl/hccl_types.h"
#include "infershape_broadcast_util.h"
#include "infershape_elewise_util.h"
#include "infershape_reduce_util.h"
#include "log/error_code.h"
#include "op_common/op_host/util/bfloat16.h"
#include "op_host/tiling_base_class.h"
#include "op_host/tiling_base_util.h"
#include "register/op_def_registry.h"
#include "tiling/tiling_api.h"
#include "util/const_util.h"
#include "util/fp16.h"

namespace own {
// Had opbase's template come unasked, it would win the call below, and give 7.
int64_t CeilDiv(int64_t dividend, int64_t divisor) { return divisor ? (dividend + divisor - 1) / divisor : -1; }
}  // namespace own
static int64_t own_ceil_div() {
    using namespace own;
    using namespace Ops::Base;
    return CeilDiv(7, 0);
}

#include "util/math_util.h"

using namespace Ops::Base;

namespace ge {
REG_OP(LibraryUser).INPUT(x, TensorType({DT_FLOAT})).ATTR(act, String, "").OP_END_FACTORY_REG(LibraryUser)
}

namespace optiling {

BEGIN_TILING_DATA_DEF(Nesting)
TILING_DATA_FIELD_DEF(uint32_t, rows);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
END_TILING_DATA_DEF;

class Steps : public TilingBaseClass {
public:
    using TilingBaseClass::TilingBaseClass;
    std::string taken;
    bool capable = true;

protected:
    ge::graphStatus take(const char* step) { return taken += step, ge::GRAPH_SUCCESS; }
    ge::graphStatus GetShapeAttrsInfo() override { return take("shapes "); }
    ge::graphStatus GetPlatformInfo() override { return take("platform "); }
    bool IsCapable() override { return capable; }
    ge::graphStatus DoOpTiling() override { return take("own "); }
    ge::graphStatus DoLibApiTiling() override { return take("library "); }
    ge::graphStatus GetWorkspaceSize() override { return take("workspace "); }
    ge::graphStatus PostTiling() override { return take("post "); }
    uint64_t GetTilingKey() const override { return 77; }
};

static std::string steps(gert::TilingContext* context, bool capable) {
    Steps tiler(context);
    tiler.capable = capable;
    const bool declined = tiler.DoTiling() == ge::GRAPH_PARAM_INVALID;
    return tiler.taken + (declined ? "declined" : std::to_string(context->GetTilingKey()));
}

// The result of a call that writes to a buffer holding "xy", and the text that it leaves.
#define WRITING(call) [] { char to[8] = "xy"; const int code = call; return std::to_string(code) + " " + to; }()
#define SHOW(expression) std::cout << (expression) << "\n";

static ge::graphStatus tile(gert::TilingContext* context) {
    const std::string act = context->GetAttrs()->GetStr(1);
    uint32_t most = 0, least = 0;
    matmul_tiling::MatmulApiTiling unused;
    if (act == "values") {
#include "expressions.h"
    }
    if (act == "debug") OP_LOGD(context, "%u to a core", 8 / most);
    if (act == "logs") {
        OP_LOGD("only a subject");
        OP_LOGW(context->GetNodeName(), "%d%% full", 90);
        OP_LOGE_FOR_INVALID_SHAPEDIM("Op", "x", std::to_string(3), "2");
        OP_LOGE_FOR_INVALID_VALUE_WITH_REASON("Op", "rate", "5%s", "it is too high");
        OP_LOGE_WITH_INVALID_INPUT_SHAPE("Op", 1, "4, 5", "4");
        OP_LOGE_WITHOUT_REPORT(context, "once"); REPORT_INNER_ERR_MSG("E1", "once more");
        REPORT_INNER_ERR_MSG("E1", "only reported");
        AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, "[%s:%d][f] OpName:[Op] \"its [own] %d\"", __FILE__, __LINE__, 1);
    }
    if (act == "GetDigammaMaxMinTmpSize") AscendC::GetDigammaMaxMinTmpSize(ge::Shape({8}), 4, false, most, least);
    if (act == "MatmulApiTilingBase::SetShape") unused.SetShape(16, 16, 16);
    if (act == "ElewiseBaseTiling::DoTiling") ElewiseBaseTiling(context).DoTiling<void>();
    if (act == "nlohmann::json::get") most = nlohmann::json::parse("{}")["cores"].get<uint32_t>();
    return ge::GRAPH_SUCCESS;
}

IMPL_OP(LibraryUser).Tiling(tile).InferShape(InferShape4Broadcast);
IMPL_OP(Reduction).InferShape(InferShape4Reduce);

}  // namespace optiling

namespace ops {
struct LibraryUser : OpDef {
    explicit LibraryUser(const char* name) : OpDef(name) {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("y").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Output("z").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("keep").Bool();
        Attr("act").String();
        AICore().AddConfig("ascend910b");
    }
};
OP_ADD(LibraryUser);
}  // namespace ops
