#pragma once

struct ScaleTilingData {
    uint32_t totalLen;
    uint8_t flags;  // leaves padding before the next field
    int64_t coreLen;
    uint16_t tileLen;
    float factors[2];
};
