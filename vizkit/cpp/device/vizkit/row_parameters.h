// The shapes and options of the SoftMax family and CumSum, and the tilings that a kernel may work out for itself.
#pragma once

#include "../../host/library/high_level/softmax_splits.h"

namespace AscendC {

enum class SoftmaxMode { SOFTMAX_NORMAL, SOFTMAX_OUTPUT_WITHOUT_BRC };
struct SoftmaxConfig {
    bool isCheckTiling;
    uint32_t oriSrcM, oriSrcK;
    SoftmaxMode mode;
    constexpr SoftmaxConfig(bool checks, uint32_t rows = 0, uint32_t columns = 0,
                            SoftmaxMode mode = SoftmaxMode::SOFTMAX_NORMAL)
        : isCheckTiling(checks), oriSrcM(rows), oriSrcK(columns), mode(mode) {}
};
constexpr SoftmaxConfig SOFTMAX_DEFAULT_CFG{true};

struct SoftMaxShapeInfo {
    uint32_t srcM = 0, srcK = 0, oriSrcM = 0, oriSrcK = 0;
};

enum class CumSumAlgorithm { CUMSUM_ALGORITHM_LINEBYLINE, CUMSUM_ALGORITHM_SKLANSKY };
struct CumSumConfig {
    bool isLastAxis = true, isReuseSource = false, outputLastRow = false;
    CumSumAlgorithm algorithm = CumSumAlgorithm::CUMSUM_ALGORITHM_LINEBYLINE;
};
constexpr CumSumConfig defaultCumSumConfig{true, false, true};

constexpr SoftMaxTiling SoftMaxFlashV2TilingFunc(const SoftMaxShapeInfo& shape, uint32_t size, uint32_t max_size,
                                                 uint32_t bytes, bool = false, bool basic = false, bool nz = false,
                                                 bool unspread = false) {
    using namespace vizkit::softmax;
    const uint32_t rows = shape.srcM, columns = shape.srcK, lanes = 32 / max_size;
    basic = basic && !nz && columns % 64 == 0 && rows % 8 == 0;
    const uint32_t row_floats = nz ? 48 + columns : lanes + 64 + (size == 2 ? columns + (basic ? 0 : lanes) : 0);
    uint32_t fit = bytes / 4 / row_floats;
    if (basic) fit = in_basic_blocks(fit < rows ? fit : rows, rows, columns);
    return split(rows, columns, lanes, in_groups(fit, rows, unspread && size == 2 ? 16 : 8));
}

}  // namespace AscendC

namespace vizkit {

// An empty shape stands for the tensor's own, with all its axes but the last as rows.
inline AscendC::SoftMaxShapeInfo rows_or(const AscendC::SoftMaxShapeInfo& given, const AscendC::ShapeInfo& own) {
    if ((given.srcM && given.srcK) || !own.shapeDim || !own.originalShapeDim) return given;
    AscendC::SoftMaxShapeInfo rows{1, own.shape[own.shapeDim - 1], 1, own.originalShape[own.originalShapeDim - 1]};
    for (int axis = 0; axis + 1 < own.shapeDim; axis++) rows.srcM *= own.shape[axis];
    for (int axis = 0; axis + 1 < own.originalShapeDim; axis++) rows.oriSrcM *= own.originalShape[axis];
    return rows;
}

}  // namespace vizkit
