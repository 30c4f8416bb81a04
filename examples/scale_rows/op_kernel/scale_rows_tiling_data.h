// What the tiler tells the kernel. Lengths are in elements.
#pragma once

#include <cstdint>

#define KEY_WHOLE_ROWS 1  // A row fits in UB, so it is read once.
#define KEY_PIECES 2      // A row is read twice in pieces: to find its largest magnitude, and then to scale it.

struct ScaleRowsTilingData {
    int64_t width;
    int64_t rowsPerCore;
    int64_t rowsOnLastCore;
    int64_t pieces;
    int64_t pieceLen;
    int64_t tailLen;  // the length of a row's last piece
    float peak;
};
