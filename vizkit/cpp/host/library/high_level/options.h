// The enums, option structs and constants that the high-level library's host calls take.
#pragma once

namespace AscendC {

using TensorShape = ge::Shape;
using TensorDataType = ge::DataType;

enum class SinAlgo { POLYNOMIAL_APPROXIMATION = 0, RADIAN_REDUCTION };
enum class CosAlgo { POLYNOMIAL_APPROXIMATION = 0, RADIAN_REDUCTION };
enum class SortType { RADIX_SORT, MERGE_SORT };
enum class TopKMode { TOPK_NORMAL, TOPK_NSMALL };
enum class TopKAlgo { RADIX_SELECT, MERGE_SORT };
enum class TopKOrder { UNSET, LARGEST, SMALLEST };
enum class DataFormat : uint8_t { ND = 0, NZ, NCHW, NC1HWC0, NHWC, NCDHW, NDC1HWC0, FRACTAL_Z_3D };
enum class ReducePattern : uint32_t {
    AR = 0, RA = 1, R, ARA, ARAR, ARARA, ARARAR, ARARARA, ARARARAR, ARARARARA, RAR, RARA, RARAR, RARARA, RARARAR,
    RARARARA,
};

struct SinConfig {
    SinAlgo algo = SinAlgo::POLYNOMIAL_APPROXIMATION;
};
struct CosConfig {
    CosAlgo algo = CosAlgo::POLYNOMIAL_APPROXIMATION;
};
constexpr SinConfig defaultSinConfig{};
constexpr CosConfig defaultCosConfig{};

struct SortConfig {
    SortType type = SortType::RADIX_SORT;
    bool isDescend = false, hasSrcIndex = false, hasDstIndex = false;
};
struct TopKConfig {
    TopKAlgo algo = TopKAlgo::MERGE_SORT;
    TopKOrder order = TopKOrder::UNSET;
    bool sorted = true;
};
struct TransDataConfig {
    DataFormat srcFormat, dstFormat;
};
struct LayerNormGradBetaTilingTmp {
    uint32_t stackBufferSize = 0, bLength = 0, sLength = 0, hLength = 0, originalHLength = 0, bshLength = 0,
        bsLength = 0, oneCalSize = 0, numberOfTmpBuf = 0, loopRound = 0, inputTailSize = 0, inputTailPos = 0,
        bsTailSize = 0, bshCurLength = 0, bsCurLength = 0, gammaTempTensorPos = 0, betaTempTensorPos = 0,
        inputDyTmpTensorPos = 0, resForGammaTmpTensorPos = 0, reserved = 0;
};

constexpr int32_t CUBE_MAX_SIZE = 256;
constexpr uint32_t REGION_PROPOSAL_DATA_SIZE_V200 = 8, REGION_PROPOSAL_DATA_SIZE_HALF_V220 = 4,
    REGION_PROPOSAL_DATA_SIZE_FLOAT_V220 = 2, LAYERNORM_GRAD_ONE_BLOCK_SIZE_OF_FLOAT = 8,
    LAYERNORM_GRAD_B32_BYTE_SIZE = 4, LAYERNORM_GRAD_B16_BYTE_SIZE = 2, LAYERNORM_GRAD_THREE_TIMES = 3,
    LAYERNORM_GRAD_TWO_TIMES = 2, LAYERNORM_GRAD_REUSE_FLOAT_BUF_NUM = 4, LAYERNORM_GRAD_HALF_BUF_NUM = 9,
    LAYERNORM_GRAD_FLOAT_BUF_NUM = 6, LAYERNORM_GRAD_DAVID_BUF_NUM = 2, LAYERNORM_GRAD_B32_DATA_NUM_PER_BLOCK = 8,
    LAYERNORM_GRAD_B16_DATA_NUM_PER_BLOCK = 16, LAYERNORM_GRAD_BETA_B16_BYTE_SIZE = 2,
    LAYERNORM_GRAD_BETA_FOUR_BUF_NUM = 4, LAYERNORM_GRAD_BETA_TWO_BUF_NUM = 2, LAYERNORM_GRAD_BETA_ONE_BUF_NUM = 1,
    LAYERNORM_GRAD_BETA_INDEX_BLENGTH = 0, LAYERNORM_GRAD_BETA_INDEX_SLENGTH = 1, LAYERNORM_GRAD_BETA_INDEX_HLENGTH = 2,
    LAYERNORM_GRAD_BETA_INDEX_ORIGINALHLENGTH = 3, TWO_TIMES = 2, BLOCK_CUBE = 16, ONE_BLK_SIZE = 32;

}  // namespace AscendC
