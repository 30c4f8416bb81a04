// The tiling structs and key declarations of the newer chips' elementwise, broadcast and reduction templates.
#pragma once

namespace Ops::Base {

struct EleBaseTilingData {
    int64_t dim0;
    int32_t coreNum, ubFormer;
    int64_t blockFormer, blockNum;
    int64_t ubLoopOfFormerBlock, ubLoopOfTailBlock, ubTailOfFormerBlock, ubTailOfTailBlock, elemNum;
    uint64_t scheMode;
};
using EleBaseTilingDataV2 = EleBaseTilingData;
struct EleBaseTilingData16B {
    int64_t dim0;
    int32_t coreNum, ubFormer;
};
struct EleBaseTilingData24B : EleBaseTilingData16B {
    char scalarData[8];
};
struct EleBaseTilingData32B : EleBaseTilingData16B {
    char scalarData[16];
};

namespace ReduceOpTmpl {
constexpr int32_t MAX_DIM = 9, MAX_LOOP_DIM = 5;
constexpr int32_t DIM0 = 0, DIM1 = 1, DIM2 = 2, DIM3 = 3, DIM4 = 4, DIM5 = 5, DIM6 = 6, DIM7 = 7, DIM8 = 8, DIM9 = 9;
constexpr int32_t CONST0 = 0, CONST1 = 1, CONST2 = 2, CONST3 = 3, CONST4 = 4, CONST5 = 5, CONST6 = 6, CONST7 = 7;
constexpr int32_t CONST8 = 8, CONST9 = 9, CONST10 = 10;
}  // namespace ReduceOpTmpl

struct ReduceOpTilingData {
    uint64_t factorACntPerCore, factorATotalCnt, ubFactorA, factorRCntPerCore, factorRTotalCnt, ubFactorR;
    uint64_t groupR, outSize, basicBlock, resultBlock;
    int32_t coreNum, realCoreNum, useNddma;
    float meanVar;
    uint64_t shape[ReduceOpTmpl::MAX_DIM] = {};
    int64_t stride[ReduceOpTmpl::MAX_DIM] = {}, dstStride[ReduceOpTmpl::MAX_DIM] = {};
    uint64_t sliceNum[ReduceOpTmpl::MAX_DIM] = {}, sliceShape[ReduceOpTmpl::MAX_DIM] = {};
    uint64_t sliceStride[ReduceOpTmpl::MAX_DIM] = {};
};

}  // namespace Ops::Base

#define VIZKIT_MODES_DECL(name, ...) ASCENDC_TPL_UINT_DECL(name, 16, ASCENDC_TPL_UI_LIST, __VA_ARGS__, 999)
#define VIZKIT_MODES_SEL(name, ...) ASCENDC_TPL_UINT_SEL(name, ASCENDC_TPL_UI_LIST, __VA_ARGS__)
#define VIZKIT_NDDMA_MODES 1, 2, 201, 202, 301, 303, 304, 305
#define VIZKIT_VECTOR_MODES 101, 102, 103, 104, 109, 201, 202, 301, 302, 303, 304, 305
#define BRC_NDDMA_SCH_MODE_KEY_DECL(name) VIZKIT_MODES_DECL(name, VIZKIT_NDDMA_MODES)
#define BRC_NDDMA_SCH_MODE_KEY_SEL(name) VIZKIT_MODES_SEL(name, VIZKIT_NDDMA_MODES)
#define BRC_NDDMA_SCH_CUSTOM_MODE_KEY_SEL(name) VIZKIT_MODES_SEL(name, 999)
#define BRC_VEC_SCH_CUSTOM_MODE_KEY_DECL(name) VIZKIT_MODES_DECL(name, VIZKIT_VECTOR_MODES)
#define BRC_VEC_SCH_MODE_KEY_SEL(name) VIZKIT_MODES_SEL(name, VIZKIT_VECTOR_MODES)
#define BRC_VEC_SCH_CUSTOM_MODE_KEY_SEL(name) VIZKIT_MODES_SEL(name, 999)
#define BRC_TEMP_SCH_MODE_KEY_DECL(name) VIZKIT_MODES_DECL(name, 1, 2, VIZKIT_VECTOR_MODES)
#define BRC_TEMP_SCH_MODE_KEY_SEL(name) VIZKIT_MODES_SEL(name, 1, 2, VIZKIT_VECTOR_MODES)
#define BRC_TEMP_SCH_CUSTOM_MODE_KEY_SEL(name) VIZKIT_MODES_SEL(name, 999)

#define VIZKIT_UP_TO_100(name) ASCENDC_TPL_UINT_DECL(name, 8, ASCENDC_TPL_UI_RANGE, 1, 0, 100)
#define REDUCE_TPL_KEY_DECL()                                                                                      \
    ASCENDC_TPL_BOOL_DECL(IsContiguous, 1), ASCENDC_TPL_BOOL_DECL(BatchInvariant, 0), VIZKIT_UP_TO_100(PatternID), \
    VIZKIT_UP_TO_100(LoopARCount), VIZKIT_UP_TO_100(LoopInnerARCount)
// A pattern of kept (A) and reduced (R) axes: its number, the most inner loops, and the outer loops allowed.
#define VIZKIT_REDUCE_SEL(kernel, pattern, inner, ...)                                        \
    ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_##kernel), ASCENDC_TPL_BOOL_SEL(IsContiguous, 1), \
    ASCENDC_TPL_BOOL_SEL(BatchInvariant, 0), VIZKIT_MODES_SEL(PatternID, pattern),            \
    VIZKIT_MODES_SEL(LoopARCount, __VA_ARGS__),                                               \
    ASCENDC_TPL_UINT_SEL(LoopInnerARCount, ASCENDC_TPL_UI_RANGE, 1, 0, inner)
#define REDUCE_TPL_KEY_SEL_EMPTY() VIZKIT_REDUCE_SEL(AIV_ONLY, 0, 0, 0)
#define REDUCE_TPL_KEY_SEL_A() VIZKIT_REDUCE_SEL(AIV_ONLY, 100, 0, 10)
#define REDUCE_TPL_KEY_SEL_AR_NORMAL() VIZKIT_REDUCE_SEL(AIV_ONLY, 11, 1, 10)
#define REDUCE_TPL_KEY_SEL_AR_GROUP() VIZKIT_REDUCE_SEL(MIX_AIV_1_0, 11, 0, 12)
#define REDUCE_TPL_KEY_SEL_ARA_NORMAL() VIZKIT_REDUCE_SEL(AIV_ONLY, 20, 1, 10, 20)
#define REDUCE_TPL_KEY_SEL_ARA_GROUP() VIZKIT_REDUCE_SEL(MIX_AIV_1_0, 20, 0, 12, 23)
#define REDUCE_TPL_KEY_SEL_ARAR_NORMAL() VIZKIT_REDUCE_SEL(AIV_ONLY, 31, 2, 10, 20)
#define REDUCE_TPL_KEY_SEL_ARAR_GROUP() VIZKIT_REDUCE_SEL(MIX_AIV_1_0, 31, 0, 12, 13, 23, 24)
#define VIZKIT_GROUPS_OF_8 12, 13, 14, 15, 23, 24, 25, 26, 34, 35, 36, 37, 45, 46, 47, 48
#define REDUCE_TPL_KEY_SEL_ARARARAR_NORMAL() VIZKIT_REDUCE_SEL(AIV_ONLY, 71, 4, 10, 20, 30, 40)
#define REDUCE_TPL_KEY_SEL_ARARARAR_GROUP() VIZKIT_REDUCE_SEL(MIX_AIV_1_0, 71, 0, VIZKIT_GROUPS_OF_8)
#define REDUCE_TPL_KEY_SEL_ARARARARA_NORMAL() VIZKIT_REDUCE_SEL(AIV_ONLY, 80, 4, 10, 20, 30, 40, 50)
#define REDUCE_TPL_KEY_SEL_ARARARARA_GROUP() VIZKIT_REDUCE_SEL(MIX_AIV_1_0, 80, 0, VIZKIT_GROUPS_OF_8, 56, 57, 58, 59)
