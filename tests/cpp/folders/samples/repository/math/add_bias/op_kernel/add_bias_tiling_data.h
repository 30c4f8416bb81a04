#pragma once

#include <cstdint>

struct AddBiasTilingData {
    int64_t total;
    int64_t coreLen;
    int32_t lastCoreLen;
    float alpha;
};
