#pragma once

#include "register/tilingdata_base.h"

namespace optiling {
constexpr uint32_t MOST_TENSORS = 3;

BEGIN_TILING_DATA_DEF(Scaling)
TILING_DATA_FIELD_DEF(float, factor);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ScalingOp, Scaling)

// A nested struct starts on a multiple of 8 bytes and fills a multiple of 8, so the offsets are 0, 8 and 16.
BEGIN_TILING_DATA_DEF(ListTilingData)
TILING_DATA_FIELD_DEF(uint16_t, tensors);
TILING_DATA_FIELD_DEF_STRUCT(Scaling, scaling);
TILING_DATA_FIELD_DEF_ARR(uint32_t, MOST_TENSORS, lengths);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ScaleList, ListTilingData)
}  // namespace optiling
