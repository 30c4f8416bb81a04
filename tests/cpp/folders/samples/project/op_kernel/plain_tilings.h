#pragma once

#include <cstdint>

struct TakeFirstTilingData {
    uint32_t count;
};

struct ShiftTilingData {
    uint32_t count;
    float factor;
    float shift;
};

struct SumAllTilingData {
    uint32_t count;
    uint32_t blockLen;
};
