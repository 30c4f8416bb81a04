// The tilers of matrix products, convolutions and collectives. One can be made, but its every call is refused by name.
#pragma once

#include "../refused.h"
#include "structs.h"

namespace matmul_tiling {

using half = double;
constexpr int32_t UINT8_BYTES = 1, INT8_BYTES = 1, FP16_BYTES = 2, FP32_BYTES = 4;
constexpr int32_t C0_SIZE = 16, C0_BYTE_SIZE = 32, BITS_PER_BYTE = 8;

enum class DataType : int32_t {
    DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT8 = 2, DT_INT16 = 6, DT_UINT16 = 7, DT_UINT8 = 4, DT_INT32 = 3, DT_INT64 = 9,
    DT_UINT32 = 8, DT_UINT64 = 10, DT_BOOL = 12, DT_DOUBLE = 11, DT_STRING = 13, DT_DUAL_SUB_INT8 = 14,
    DT_DUAL_SUB_UINT8 = 15, DT_COMPLEX64 = 16, DT_COMPLEX128 = 17, DT_QINT8 = 18, DT_QINT16 = 19, DT_QINT32 = 20,
    DT_QUINT8 = 21, DT_QUINT16 = 22, DT_RESOURCE = 23, DT_STRING_REF = 24, DT_DUAL = 25, DT_VARIANT = 26, DT_BF16 = 27,
    DT_UNDEFINED = 28, DT_INT4 = 29, DT_UINT1 = 30, DT_INT2 = 31, DT_UINT2 = 32, DT_BFLOAT16 = 33, DT_HIFLOAT8 = 34,
    DT_FLOAT8_E4M3FN = 35, DT_FLOAT8_E5M2 = 36, DT_FLOAT4_E2M1 = 37, DT_FLOAT8_E8M0 = 38, DT_FLOAT4_E1M2 = 39,
    DT_MAX = 40,
};
enum class TPosition : int32_t {
    GM, A1, A2, B1, B2, C1, C2, CO1, CO2, VECIN, VECOUT, VECCALC, LCM = VECCALC, SPM, SHM = SPM, TSCM, MAX,
};
enum class TilingPolicy : int32_t { FIXED_A_TSCM, FIXED_B_TSCM, FIXED_A_B_TSCM, NO_POLICY };
enum class CubeFormat : int32_t { ND = 0, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, ROW_MAJOR = ND, COLUMN_MAJOR = 8 };
enum class MatrixTraverse : int32_t { NOSET = 0, FIRSTM = 1, FIRSTN = 2 };
enum class MatrixMadType : int32_t { NORMAL = 0, HF32 = 1, MXMODE = 2 };
enum class DequantType : int32_t { SCALAR = 0, TENSOR = 1 };
enum class ScheduleType : int32_t { INNER_PRODUCT = 0, OUTER_PRODUCT = 1, N_BUFFER_33 = 2 };

struct SysTilingTempBufSize {
    int32_t ubSize = 0, l1Size = 0, l0cSize = 0;
};
struct PlatformInfo {
    platform_ascendc::SocVersion socVersion;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0;
};
struct MatmulConfigParams {
    int32_t mmConfigType;
    bool enableL1CacheUB;
    ScheduleType scheduleType;
    MatrixTraverse traverse;
    bool enVecND2NZ;
    MatmulConfigParams(int32_t type = 1, bool cache = false, ScheduleType schedule = ScheduleType::INNER_PRODUCT,
                       MatrixTraverse order = MatrixTraverse::NOSET, bool convert = false)
        : mmConfigType(type), enableL1CacheUB(cache), scheduleType(schedule), traverse(order), enVecND2NZ(convert) {}
};

struct MatmulApiTilingBase {
    explicit MatmulApiTilingBase(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(MatmulApiTilingBase, Result, Name)
    VIZKIT_METHOD(int32_t, SetAType) VIZKIT_METHOD(int32_t, SetBType) VIZKIT_METHOD(int32_t, SetScaleAType)
    VIZKIT_METHOD(int32_t, SetScaleBType) VIZKIT_METHOD(int32_t, SetCType) VIZKIT_METHOD(int32_t, SetBiasType)
    VIZKIT_METHOD(int32_t, SetDequantType) VIZKIT_METHOD(int32_t, SetShape) VIZKIT_METHOD(int32_t, SetOrgShape)
    VIZKIT_METHOD(int32_t, SetALayout) VIZKIT_METHOD(int32_t, SetBLayout) VIZKIT_METHOD(int32_t, SetCLayout)
    VIZKIT_METHOD(int32_t, SetBatchInfoForNormal) VIZKIT_METHOD(int32_t, SetBatchNum) VIZKIT_METHOD(int32_t, EnableBias)
    VIZKIT_METHOD(int32_t, SetBias) VIZKIT_METHOD(int32_t, SetFixSplit) VIZKIT_METHOD(int32_t, SetBufferSpace)
    VIZKIT_METHOD(int32_t, SetTraverse) VIZKIT_METHOD(int32_t, SetMadType) VIZKIT_METHOD(int32_t, SetSplitRange)
    VIZKIT_METHOD(int32_t, SetDoubleBuffer) VIZKIT_METHOD(void, SetMatmulConfigParams) VIZKIT_METHOD(int32_t, SetSparse)
    VIZKIT_METHOD(int32_t, GetBaseM) VIZKIT_METHOD(int32_t, GetBaseN) VIZKIT_METHOD(int32_t, GetBaseK)
    VIZKIT_METHOD(int64_t, GetTiling)
#undef VIZKIT_METHOD
};

struct MatmulApiTiling : MatmulApiTilingBase {
    explicit MatmulApiTiling(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(MatmulApiTiling, Result, Name)
    VIZKIT_METHOD(bool, EnableL1BankConflictOptimise)
#undef VIZKIT_METHOD
};

struct MultiCoreMatmulTiling : MatmulApiTilingBase {
    explicit MultiCoreMatmulTiling(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(MultiCoreMatmulTiling, Result, Name)
    VIZKIT_METHOD(int32_t, SetDim) VIZKIT_METHOD(int32_t, SetSingleShape) VIZKIT_METHOD(int32_t, SetSingleRange)
    VIZKIT_METHOD(int32_t, SetAlignSplit) VIZKIT_METHOD(int32_t, GetSingleShape) VIZKIT_METHOD(int32_t, GetCoreNum)
    VIZKIT_METHOD(void, EnableMultiCoreSplitK) VIZKIT_METHOD(void, SetSplitK)
    VIZKIT_METHOD(bool, EnableL1BankConflictOptimise)
#undef VIZKIT_METHOD
};

struct BatchMatmulTiling : MatmulApiTilingBase {
    explicit BatchMatmulTiling(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(BatchMatmulTiling, Result, Name)
    VIZKIT_METHOD(int32_t, GetCoreNum)
#undef VIZKIT_METHOD
};

}  // namespace matmul_tiling

VIZKIT_REFUSED(int32_t, MatmulGetTmpBufSize) VIZKIT_REFUSED(int32_t, MatmulGetTmpBufSizeV2)
VIZKIT_REFUSED(int32_t, MultiCoreMatmulGetTmpBufSize) VIZKIT_REFUSED(int32_t, MultiCoreMatmulGetTmpBufSizeV2)
VIZKIT_REFUSED(int32_t, BatchMatmulGetTmpBufSize) VIZKIT_REFUSED(int32_t, BatchMatmulGetTmpBufSizeV2)

namespace ConvCommonApi {

using matmul_tiling::TPosition;
enum class ConvDtype : uint32_t { FLOAT16, FLOAT32, BF16, INT4, INT8, UINT8, INT32, INT64, UINT64, CONVDTYPEMAX };
enum class ConvFormat : uint32_t {
    ND = 0, NCHW, NHWC, HWCN, DHWNC, DHWCN, NDHWC, NCDHW, NC1HWC0, NDC1HWC0, FRACTAL_Z_3D, MAX,
};

struct PlatformInfo {
    platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::RESERVED_VERSION;
    uint64_t l1Size = 0, l0CSize = 0, ubSize = 0, l0ASize = 0, l0BSize = 0, btSize = 0, fbSize = 0;
};

}  // namespace ConvCommonApi

namespace Conv3dTilingApi {

using ConvCommonApi::PlatformInfo;

struct Conv3dTiling {
    explicit Conv3dTiling(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(Conv3dTiling, Result, Name)
    VIZKIT_METHOD(int64_t, GetTiling) VIZKIT_METHOD(void, SetOrgWeightShape) VIZKIT_METHOD(void, SetOrgInputShape)
    VIZKIT_METHOD(void, SetSingleWeightShape) VIZKIT_METHOD(void, SetSingleOutputShape)
    VIZKIT_METHOD(void, SetWeightType) VIZKIT_METHOD(void, SetInputType) VIZKIT_METHOD(void, SetBiasType)
    VIZKIT_METHOD(void, SetOutputType) VIZKIT_METHOD(void, SetPadding) VIZKIT_METHOD(void, SetDilation)
    VIZKIT_METHOD(void, SetStride) VIZKIT_METHOD(void, SetGroups)
#undef VIZKIT_METHOD
};

}  // namespace Conv3dTilingApi

namespace ConvBackpropApi {

using ConvCommonApi::PlatformInfo;

struct Conv3dBpFilterTiling {
    explicit Conv3dBpFilterTiling(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(Conv3dBpFilterTiling, Result, Name)
    VIZKIT_METHOD(int64_t, GetTiling) VIZKIT_METHOD(void, SetWeightShape) VIZKIT_METHOD(void, SetInputShape)
    VIZKIT_METHOD(void, SetGradOutputShape) VIZKIT_METHOD(void, SetWeightType) VIZKIT_METHOD(void, SetInputType)
    VIZKIT_METHOD(void, SetGradOutputType) VIZKIT_METHOD(void, SetPadding) VIZKIT_METHOD(void, SetStride)
    VIZKIT_METHOD(void, SetDilation)
#undef VIZKIT_METHOD
};

struct Conv3DBpInputTiling {
    explicit Conv3DBpInputTiling(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(Conv3DBpInputTiling, Result, Name)
    VIZKIT_METHOD(int64_t, GetTiling) VIZKIT_METHOD(bool, SetWeightShape) VIZKIT_METHOD(bool, SetInputShape)
    VIZKIT_METHOD(bool, SetGradOutputShape) VIZKIT_METHOD(void, SetWeightType) VIZKIT_METHOD(void, SetInputType)
    VIZKIT_METHOD(void, SetGradOutputType) VIZKIT_METHOD(void, SetPadding) VIZKIT_METHOD(void, SetStride)
    VIZKIT_METHOD(void, SetDilation) VIZKIT_METHOD(bool, SetOutputPadding)
#undef VIZKIT_METHOD
};

}  // namespace ConvBackpropApi

namespace AscendC {

struct Mc2CcTilingConfig {
    explicit Mc2CcTilingConfig(VIZKIT_ANY_ARGUMENTS) {}
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(Mc2CcTilingConfig, Result, Name)
    VIZKIT_METHOD(uint32_t, GetTiling) VIZKIT_METHOD(uint32_t, SetOpType) VIZKIT_METHOD(uint32_t, SetGroupName)
    VIZKIT_METHOD(uint32_t, SetAlgConfig) VIZKIT_METHOD(uint32_t, SetReduceType) VIZKIT_METHOD(uint32_t, SetStepSize)
    VIZKIT_METHOD(uint32_t, SetSkipLocalRankCopy) VIZKIT_METHOD(uint32_t, SetSkipBufferWindowCopy)
    VIZKIT_METHOD(uint32_t, SetDebugMode) VIZKIT_METHOD(uint32_t, SetQueueNum) VIZKIT_METHOD(uint32_t, SetCommBlockNum)
    VIZKIT_METHOD(uint32_t, SetCommEngine)
#undef VIZKIT_METHOD
};

}  // namespace AscendC
