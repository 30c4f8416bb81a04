// The graph engine's dtypes, formats and statuses, with the vendor's numbers.
#pragma once

// Name, number, and bytes per element. A size above 1,000 is that many bits more than 1,000.
#define VIZKIT_DTYPES(X) \
    X(DT_FLOAT, 0, 4) X(DT_FLOAT16, 1, 2) X(DT_INT8, 2, 1) X(DT_INT32, 3, 4) X(DT_UINT8, 4, 1) X(DT_INT16, 6, 2) \
    X(DT_UINT16, 7, 2) X(DT_UINT32, 8, 4) X(DT_INT64, 9, 8) X(DT_UINT64, 10, 8) X(DT_DOUBLE, 11, 8) \
    X(DT_BOOL, 12, 1) X(DT_STRING, 13, -1) X(DT_DUAL_SUB_INT8, 14, 1) X(DT_DUAL_SUB_UINT8, 15, 1) \
    X(DT_COMPLEX64, 16, 8) X(DT_COMPLEX128, 17, 16) X(DT_QINT8, 18, 1) X(DT_QINT16, 19, 2) X(DT_QINT32, 20, 4) \
    X(DT_QUINT8, 21, 1) X(DT_QUINT16, 22, 2) X(DT_RESOURCE, 23, 8) X(DT_STRING_REF, 24, -1) X(DT_DUAL, 25, 5) \
    X(DT_VARIANT, 26, 8) X(DT_BF16, 27, 2) X(DT_UNDEFINED, 28, -1) X(DT_INT4, 29, 1004) X(DT_UINT1, 30, 1001) \
    X(DT_INT2, 31, 1002) X(DT_UINT2, 32, 1002) X(DT_COMPLEX32, 33, 4) X(DT_HIFLOAT8, 34, 1) X(DT_FLOAT8_E5M2, 35, 1) \
    X(DT_FLOAT8_E4M3FN, 36, 1) X(DT_FLOAT8_E8M0, 37, 1) X(DT_FLOAT6_E3M2, 38, 1006) X(DT_FLOAT6_E2M3, 39, 1006) \
    X(DT_FLOAT4_E2M1, 40, 1004) X(DT_FLOAT4_E1M2, 41, 1004) X(DT_HIFLOAT4, 42, 1004)

// Numbered from 0.
#define VIZKIT_FORMATS(X) \
    X(NCHW) X(NHWC) X(ND) X(NC1HWC0) X(FRACTAL_Z) X(NC1C0HWPAD) X(NHWC1C0) X(FSR_NCHW) X(FRACTAL_DECONV) X(C1HWNC0) \
    X(FRACTAL_DECONV_TRANSPOSE) X(FRACTAL_DECONV_SP_STRIDE_TRANS) X(NC1HWC0_C04) X(FRACTAL_Z_C04) X(CHWN) \
    X(FRACTAL_DECONV_SP_STRIDE8_TRANS) X(HWCN) X(NC1KHKWHWC0) X(BN_WEIGHT) X(FILTER_HWCK) \
    X(HASHTABLE_LOOKUP_LOOKUPS) X(HASHTABLE_LOOKUP_KEYS) X(HASHTABLE_LOOKUP_VALUE) X(HASHTABLE_LOOKUP_OUTPUT) \
    X(HASHTABLE_LOOKUP_HITS) X(C1HWNCoC0) X(MD) X(NDHWC) X(FRACTAL_ZZ) X(FRACTAL_NZ) X(NCDHW) X(DHWCN) X(NDC1HWC0) \
    X(FRACTAL_Z_3D) X(CN) X(NC) X(DHWNC) X(FRACTAL_Z_3D_TRANSPOSE) X(FRACTAL_ZN_LSTM) X(FRACTAL_Z_G) X(RESERVED) \
    X(ALL) X(NULL) X(ND_RNN_BIAS) X(FRACTAL_ZN_RNN) X(NYUV) X(NYUV_A) X(NCL) X(FRACTAL_Z_WINO) X(C1HWC0) \
    X(FRACTAL_NZ_C0_16) X(FRACTAL_NZ_C0_32) X(FRACTAL_NZ_C0_2) X(FRACTAL_NZ_C0_4) X(FRACTAL_NZ_C0_8) X(END)

#define VIZKIT_C_DTYPE(name, number, size) C_##name = number,
#define VIZKIT_C_FORMAT(name) C_FORMAT_##name,
enum C_DataType { VIZKIT_DTYPES(VIZKIT_C_DTYPE) C_DT_MAX };
enum C_Format { VIZKIT_FORMATS(VIZKIT_C_FORMAT) C_FORMAT_MAX = 0xff };

#define VAR_UNUSED __attribute__((unused))
#define GE_FUNC_VISIBILITY
#define GE_FUNC_HOST_VISIBILITY
#define GE_FUNC_DEV_VISIBILITY

using UINT32 = uint32_t;

namespace ge {

using char_t = char;
using float32_t = float;
using float64_t = double;

#define VIZKIT_DTYPE(name, number, size) name = number,
#define VIZKIT_FORMAT(name) FORMAT_##name,
enum DataType { VIZKIT_DTYPES(VIZKIT_DTYPE) DT_MAX };
enum Format { VIZKIT_FORMATS(VIZKIT_FORMAT) FORMAT_MAX = 0xff };

using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;
constexpr graphStatus GRAPH_FAILED = 0xFFFFFFFF;
constexpr graphStatus GRAPH_NOT_CHANGED = 1343242304;
constexpr graphStatus GRAPH_PARAM_INVALID = 50331649;
constexpr graphStatus GRAPH_NODE_WITHOUT_CONST_INPUT = 50331648;
constexpr graphStatus GRAPH_NODE_NEED_REPASS = 50331647;
constexpr graphStatus GRAPH_INVALID_IR_DEF = 50331646;
constexpr graphStatus OP_WITHOUT_IR_DATATYPE_INFER_RULE = 50331645;
constexpr graphStatus GRAPH_RoundUp_Overflow = 50331426;
constexpr graphStatus GRAPH_PARAM_OUT_OF_RANGE = 50331644;
constexpr graphStatus GRAPH_MEM_OPERATE_FAILED = 50331539;
constexpr graphStatus GRAPH_NULL_PTR = 50331538;
constexpr graphStatus GRAPH_MEMCPY_FAILED = 50331537;
constexpr graphStatus GRAPH_MEMSET_FAILED = 50331536;
constexpr graphStatus GRAPH_MATH_CAL_FAILED = 50331429;
constexpr graphStatus GRAPH_ADD_OVERFLOW = 50331428;
constexpr graphStatus GRAPH_MUL_OVERFLOW = 50331427;

using Status = uint32_t;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 0xFFFFFFFF;
constexpr Status PARAM_INVALID = 1343225857;

constexpr int64_t SHAPE_RANGE_LOWER_LIMIT = 0;
constexpr int64_t UNKNOWN_DIM = -1;
constexpr int64_t UNKNOWN_DIM_NUM = -2;
extern const std::vector<int64_t> UNKNOWN_SHAPE, UNKNOWN_RANK, DUMMY_SHAPE;
constexpr int32_t kDataTypeSizeBitOffset = 1000;
constexpr uint32_t kBitNumOfOneByte = 8;

int GetSizeByDataType(DataType dtype);
int64_t GetSizeInBytes(int64_t count, DataType dtype);
const char* GetFormatName(Format format);

// A format's number holds the primary format in bits 0 to 7, a sub-format in 8 to 23, and the C0 format in 24 to 27.
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
inline int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xffff; }
inline int32_t GetC0Format(int32_t format) { return format >> 24 & 0xf; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
inline bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
inline int64_t GetC0Value(int32_t format) { return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1; }
inline int32_t GetFormatFromSub(int32_t primary, int32_t sub) { return (primary & 0xff) | (sub & 0xffff) << 8; }
inline int32_t GetFormatFromC0(int32_t format, int32_t c0) { return (format & 0xffffff) | (c0 & 0xf) << 24; }
inline int32_t GetFormatFromSubAndC0(int32_t primary, int32_t sub, int32_t c0) {
    return GetFormatFromC0(GetFormatFromSub(primary, sub), c0);
}

enum UnknowShapeOpType { DEPEND_IN_SHAPE = 1, DEPEND_CONST_VALUE, DEPEND_SHAPE_RANGE, DEPEND_COMPUTE };
enum Placement { kPlacementHost, kPlacementDevice, kPlacementEnd };

class AscendString {
public:
    AscendString() = default;
    AscendString(const char* text) : text_(text ? text : "") {}
    AscendString(const char* text, size_t length) : text_(text, length) {}
    const char* GetString() const { return text_.c_str(); }
    size_t GetLength() const { return text_.size(); }
    size_t Find(const AscendString& part) const { return text_.find(part.text_); }
    bool operator==(const AscendString& other) const { return text_ == other.text_; }
    bool operator!=(const AscendString& other) const { return text_ != other.text_; }
    bool operator<(const AscendString& other) const { return text_ < other.text_; }
    bool operator>(const AscendString& other) const { return text_ > other.text_; }

private:
    std::string text_;
};

class TypeUtils {
public:
    static bool GetDataTypeLength(DataType dtype, uint32_t& length);
    static std::string DataTypeToSerialString(DataType dtype);
    static std::string FormatToSerialString(Format format);
    static DataType SerialStringToDataType(const std::string& name);
    static Format SerialStringToFormat(const std::string& name);
    static Format DataFormatToFormat(const std::string& name);
    static AscendString DataTypeToAscendString(DataType dtype) { return DataTypeToSerialString(dtype).c_str(); }
    static AscendString FormatToAscendString(Format format) { return FormatToSerialString(format).c_str(); }
    static DataType AscendStringToDataType(const AscendString& name) {
        return SerialStringToDataType(name.GetString());
    }
    static Format AscendStringToFormat(const AscendString& name) { return SerialStringToFormat(name.GetString()); }
};

}  // namespace ge
