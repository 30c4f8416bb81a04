// ScaleList's tiler and inference are here, in the folder that it depends on.
#include "list_tiling.h"
#include "log/log.h"
#include "register/op_impl_registry.h"

namespace optiling {
static ge::graphStatus Tile(gert::TilingContext* context) {
    uint32_t lengths[MOST_TENSORS] = {};
    uint16_t tensors = 0;
    while (const gert::StorageShape* shape = context->GetDynamicInputShape(0, tensors)) {
        OP_CHECK_IF(tensors == MOST_TENSORS, OP_LOGE(context, "x has more than 3 tensors"), return ge::GRAPH_FAILED);  // refuses: x
        lengths[tensors++] = shape->GetStorageShape().GetShapeSize();
    }

    ListTilingData tiling;
    tiling.set_tensors(tensors);  // sets: tensors
    tiling.scaling.set_factor(*context->GetAttrs()->GetFloat(0));  // sets: scaling.factor
    tiling.set_lengths(lengths);  // sets: lengths
    tiling.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(tiling.GetDataSize());
    context->SetTilingKey(1);  // sets: key
    context->SetBlockDim(tensors);  // sets: blocks
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus InferShape(gert::InferShapeContext* context) {
    for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) {
        *context->GetOutputShape(i) = *context->GetDynamicInputShape(0, i);
    }
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(ScaleList).Tiling(Tile);
IMPL_OP_INFERSHAPE(ScaleList).InferShape(InferShape);
}  // namespace optiling
