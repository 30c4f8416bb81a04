// How the SoftMax family splits its rows into rounds. The host's tiling functions and the kernel's both use this.
#pragma once

#include "plain_structs.h"

namespace vizkit::softmax {

// Rows are taken in multiples of 8 where they do not all fit.
constexpr uint32_t in_groups(uint32_t fit, uint32_t rows, uint32_t group = 8) {
    if (fit >= rows) return rows;
    return fit > group ? fit / group * group : fit;
}

// A basic block has no tail, and fewer than 256 repeats.
constexpr uint32_t in_basic_blocks(uint32_t at_once, uint32_t rows, uint32_t columns) {
    if (at_once <= 8 || rows % 8) return at_once;
    at_once -= at_once % 8;
    while (rows % at_once) at_once -= 8;
    while (at_once * columns >= 64 * 256) at_once /= 2;
    return at_once;
}

// `lanes` hold each row's maximum or sum.
constexpr SoftMaxTiling split(uint32_t rows, uint32_t columns, uint32_t lanes, uint32_t at_once) {
    const uint32_t rounds = at_once ? rows / at_once : 0, tail = at_once ? rows % at_once : 0;
    return {rows,    columns, rows * columns,    rows,           lanes,       rows * lanes,
            at_once, columns, at_once * columns, at_once,        lanes,       at_once * lanes,
            rounds,  tail,    tail * columns,    tail * lanes};
}

}  // namespace vizkit::softmax
