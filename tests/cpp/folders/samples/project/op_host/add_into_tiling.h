#pragma once

#include "register/tilingdata_base.h"

namespace optiling {
BEGIN_TILING_DATA_DEF(AddIntoTilingData)
TILING_DATA_FIELD_DEF(uint32_t, count);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(AddInto, AddIntoTilingData)
}  // namespace optiling
