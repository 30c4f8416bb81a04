// The tiler shares the rows among the cores, and decides whether a row fits in UB or must go through it in pieces.
#include "log/log.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"
#include "util/math_util.h"
#include "../op_kernel/scale_rows_tiling_data.h"

namespace optiling {
using Ops::Base::CeilDiv;
using Ops::Base::FloorAlign;

constexpr int64_t DATA_BLOCK_BYTES = 32;

// How many elements of a row UB can hold, in whole data blocks.
static int64_t RoomInUb(const platform_ascendc::PlatformAscendC& platform, int64_t elementBytes) {
    uint64_t ubBytes = 0;
    platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ubBytes);
    // The kernel has two slots for x, two for y, and two buffers of floats.
    const int64_t bytesPerElement = 4 * elementBytes + 2 * sizeof(float);
    return FloorAlign<int64_t>(ubBytes / bytesPerElement, DATA_BLOCK_BYTES / elementBytes);
}

static ge::graphStatus TileScaleRows(gert::TilingContext* context) {
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    const int64_t elementBytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    const float peak = *context->GetAttrs()->GetAttrPointer<float>(0);
    const int64_t room = RoomInUb(platform, elementBytes);
    OP_CHECK_IF(peak <= 0, OP_LOGE(context, "peak must be positive, but is %g", peak), return ge::GRAPH_FAILED);
    OP_CHECK_IF(room == 0, OP_LOGE(context, "UB is too small for one data block"), return ge::GRAPH_FAILED);

    // A scalar is one row of one element, and an empty tensor has no rows.
    const int64_t width = shape.IsScalar() ? 1 : std::max<int64_t>(shape.GetDim(shape.GetDimNum() - 1), 1);
    const int64_t rows = shape.GetShapeSize() / width;

    auto* tiling = context->GetTilingData<ScaleRowsTilingData>();
    tiling->peak = peak;
    tiling->width = width;
    tiling->rowsPerCore = CeilDiv<int64_t>(rows, platform.GetCoreNumAiv());
    const int64_t cores = std::max<int64_t>(CeilDiv(rows, tiling->rowsPerCore), 1);
    tiling->rowsOnLastCore = rows - (cores - 1) * tiling->rowsPerCore;
    context->SetBlockDim(cores);

    if (width <= room) {
        context->SetTilingKey(KEY_WHOLE_ROWS);
        tiling->pieceLen = width;
    } else {
        context->SetTilingKey(KEY_PIECES);
        tiling->pieceLen = room;
    }
    tiling->pieces = CeilDiv(width, tiling->pieceLen);
    tiling->tailLen = width - (tiling->pieces - 1) * tiling->pieceLen;

    context->GetWorkspaceSizes(1)[0] = 0;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(ScaleRows).Tiling(TileScaleRows);
}  // namespace optiling
