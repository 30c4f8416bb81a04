// OpDef and OP_ADD. A definition is executed, and what it sets is kept for vizkit to read.
#pragma once

namespace ge {
class Operator;
}

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

// These checks help the graph compiler choose an implementation, and are never called here.
namespace optiling {
using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
struct OpCheckFuncHelper {
    OpCheckFuncHelper(const ge::AscendString& check, const ge::AscendString& type, OP_CHECK_FUNC) {}
};
}  // namespace optiling

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT, MAX };
enum class DependScope : uint32_t { ALL, TILING, INVALID_SCOPE };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE, INVALID_TYPE };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class HcclServerType : uint32_t { AICPU, AICORE, CCU, MAX };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    template <typename T>
    ScalarVar(ScalarType type, T value)
        : is_float(type == ScalarType::FLOAT32 || type == ScalarType::FLOAT16), real(value), whole(value) {}
    bool is_float;
    float real;
    int64_t whole;
};

class OpParamDef {
public:
    explicit OpParamDef(const char* name);
    OpParamDef& ParamType(Option kind);
    // The forms for a list in braces spare each definition the compiling of std::vector.
    OpParamDef& DataType(std::initializer_list<ge::DataType> dtypes);
    OpParamDef& DataType(const std::vector<ge::DataType>& dtypes);
    OpParamDef& DataTypeList(const std::vector<ge::DataType>& dtypes);
    OpParamDef& Format(std::initializer_list<ge::Format> formats);
    OpParamDef& Format(const std::vector<ge::Format>& formats);
    OpParamDef& FormatList(const std::vector<ge::Format>& formats);
    OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL);
    OpParamDef& Scalar();
    OpParamDef& ScalarList();
    OpParamDef& To(ge::DataType dtype);
    OpParamDef& To(const char* name);
    OpParamDef& Follow(const char* name, FollowType what = FollowType::ALL);
    OpParamDef& InitValue(uint64_t value);
    OpParamDef& InitValue(const ScalarVar& value);
    OpParamDef& InitValue(const std::vector<ScalarVar>& by_column);
    OpParamDef& OutputShapeDependOnCompute();

    OpParamDef& UnknownShapeFormat(std::initializer_list<ge::Format>) { return *this; }
    OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
    OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
    OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
    VIZKIT_IGNORED_SETTING(AutoContiguous)
    VIZKIT_IGNORED_SETTING(IgnoreContiguous)
    VIZKIT_IGNORED_SETTING(Version)
    VIZKIT_IGNORED_SETTING(Comment)

    std::string name;
    vizkit::host::Record settings;  // the last of a name counts
};

class OpAttrDef {
public:
    explicit OpAttrDef(const char* name);
    OpAttrDef& AttrType(Option kind);
    OpAttrDef& Bool();
    OpAttrDef& Bool(bool value);
    OpAttrDef& Int();
    OpAttrDef& Int(int64_t value);
    OpAttrDef& Float();
    OpAttrDef& Float(float value);
    OpAttrDef& String();
    OpAttrDef& String(const char* value);
    OpAttrDef& ListBool();
    OpAttrDef& ListBool(const std::vector<bool>& values);
    OpAttrDef& ListInt();
    OpAttrDef& ListInt(const std::vector<int64_t>& values);
    OpAttrDef& ListFloat();
    OpAttrDef& ListFloat(const std::vector<float>& values);
    OpAttrDef& ListListInt();
    OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& rows);
    VIZKIT_IGNORED_SETTING(Version)
    VIZKIT_IGNORED_SETTING(Comment)

    std::string name;
    vizkit::host::Record settings;
};

class OpAICoreConfig {
public:
    OpAICoreConfig(const char* soc = nullptr);
    ~OpAICoreConfig();
    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);
    VIZKIT_IGNORED_SETTING(DynamicCompileStaticFlag)
    VIZKIT_IGNORED_SETTING(DynamicFormatFlag)
    VIZKIT_IGNORED_SETTING(DynamicRankSupportFlag)
    VIZKIT_IGNORED_SETTING(DynamicShapeSupportFlag)
    VIZKIT_IGNORED_SETTING(NeedCheckSupportFlag)
    VIZKIT_IGNORED_SETTING(PrecisionReduceFlag)

    vizkit::host::Record described(const std::string& soc) const;

private:
    std::list<OpParamDef> inputs_, outputs_;
    std::map<std::string, std::string> options_;
};

class OpAICoreDef {
public:
    explicit OpAICoreDef(const char* type);
    OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc tiler);
    OpAICoreDef& AddConfig(const char* soc);
    OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& config);
    optiling::OP_CHECK_FUNC GetCheckSupport() const { return nullptr; }
    VIZKIT_IGNORED_SETTING(SetCheckSupport)
    VIZKIT_IGNORED_SETTING(SetOpSelectFormat)
    VIZKIT_IGNORED_SETTING(SetOpSupportInfo)
    VIZKIT_IGNORED_SETTING(SetOpSpecInfo)
    VIZKIT_IGNORED_SETTING(SetParamGeneralize)
    VIZKIT_IGNORED_SETTING(LaunchWithZeroEleOutputTensors)

    std::string type;
    std::map<std::string, OpAICoreConfig> configs;
};

struct OpAICPUDef {
    VIZKIT_IGNORED_SETTING(Engine)
    VIZKIT_IGNORED_SETTING(FlagPartial)
    VIZKIT_IGNORED_SETTING(ComputeCost)
    VIZKIT_IGNORED_SETTING(FlagAsync)
    VIZKIT_IGNORED_SETTING(OpKernelLib)
    VIZKIT_IGNORED_SETTING(KernelSo)
    VIZKIT_IGNORED_SETTING(FunctionName)
    VIZKIT_IGNORED_SETTING(UserDefined)
    VIZKIT_IGNORED_SETTING(ExtendCfgInfo)
};
using OpHostCPUDef = OpAICPUDef;

struct OpMC2Def {
    OpMC2Def& HcclGroup(std::initializer_list<const char*>) { return *this; }
    VIZKIT_IGNORED_SETTING(HcclGroup)
    VIZKIT_IGNORED_SETTING(HcclServerType)
};

class OpDef {
public:
    explicit OpDef(const char* type);
    ~OpDef();
    OpParamDef& Input(const char* name);
    OpParamDef& Output(const char* name);
    OpAttrDef& Attr(const char* name);
    OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function);
    OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function);
    OpAICoreDef& AICore() { return core_; }
    OpAICPUDef& AICPU() { return cpu_; }
    OpHostCPUDef& HostCPU() { return cpu_; }
    OpMC2Def& MC2() { return communication_; }
    VIZKIT_IGNORED_SETTING(SetInferShapeRange)
    VIZKIT_IGNORED_SETTING(Comment)
    VIZKIT_IGNORED_SETTING(FormatMatchMode)
    VIZKIT_IGNORED_SETTING(EnableFallBack)

    vizkit::host::Record described() const;

private:
    std::list<OpParamDef> inputs_, outputs_;
    std::list<OpAttrDef> attributes_;
    OpAICoreDef core_;
    OpAICPUDef cpu_;
    OpMC2Def communication_;
};

}  // namespace ops

namespace vizkit::host {
bool add_definition(const char* type, ops::OpDef* (*make)(const char* type), Place at = Place::here());
bool add_chip_config(const char* type, const char* soc, ops::OpAICoreConfig (*make)());
}  // namespace vizkit::host

#define OP_ADD(Type, ...) \
    static const bool vizkit_added_##Type = \
        vizkit::host::add_definition(#Type, [](const char* type) -> ::ops::OpDef* { return new Type(type); })
#define REGISTER_OP_AICORE_CONFIG(Type, soc, ...) \
    static const bool VIZKIT_UNIQUE(vizkit_config_) = vizkit::host::add_chip_config(#Type, #soc, __VA_ARGS__)
