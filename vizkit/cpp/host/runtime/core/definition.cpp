// The bodies of core/definition.h. vizkit/cpp/folders/definitions.py reads the records.
#include "state.h"

namespace ops {
namespace {

using vizkit::host::json_of;
using vizkit::host::Record;

template <typename Part>
Part& find_or_add(std::list<Part>& parts, const char* name) {
    for (Part& part : parts) {
        if (part.name == name) return part;
    }
    return parts.emplace_back(name);
}

template <typename Part>
std::vector<Record> settings_of(const std::list<Part>& parts) {
    std::vector<Record> records;
    for (const Part& part : parts) records.push_back(part.settings);
    return records;
}

std::string json_item(int64_t value) { return std::to_string(value); }
std::string json_item(const ScalarVar& value) { return value.is_float ? json_of(value.real) : json_item(value.whole); }

template <typename Items>
std::string json_list(const Items& items) {
    std::string json;
    for (const auto& item : items) {
        json += json.empty() ? "" : ",";
        using Item = typename Items::value_type;
        if constexpr (std::is_same_v<Item, std::vector<int64_t>>) json += json_list(item);
        else if constexpr (std::is_same_v<Item, float>) json += json_of(item);
        else json += json_item(item);
    }
    return "[" + json + "]";
}

}  // namespace

OpParamDef::OpParamDef(const char* name) : name(name), settings("tensor") { settings.put("name", name); }

#define X(method, setting) OpParamDef& OpParamDef::method { return settings.setting, *this; }
X(ParamType(Option kind), put("option", kind))
X(DataType(std::initializer_list<ge::DataType> all), put_json("dtypes", json_list(all)).put("dtypes_are_list", false))
X(DataType(const std::vector<ge::DataType>& all), put_json("dtypes", json_list(all)).put("dtypes_are_list", false))
X(DataTypeList(const std::vector<ge::DataType>& all), put_json("dtypes", json_list(all)).put("dtypes_are_list", true))
X(Format(std::initializer_list<ge::Format> all), put_json("formats", json_list(all)).put("formats_are_list", false))
X(Format(const std::vector<ge::Format>& all), put_json("formats", json_list(all)).put("formats_are_list", false))
X(FormatList(const std::vector<ge::Format>& all), put_json("formats", json_list(all)).put("formats_are_list", true))
X(ValueDepend(Option option, DependScope), put("value_depend", option == REQUIRED || option == OPTIONAL))
X(Scalar(), put("scalar", "scalar"))
X(ScalarList(), put("scalar", "list"))
X(To(ge::DataType dtype), put("to_dtype", dtype))
X(To(const char* other), put("to_name", other))
X(Follow(const char* other, FollowType what), put("follows", other).put("follows_what", what))
X(InitValue(uint64_t value), put("init_value", value))
X(InitValue(const ScalarVar& value), put_json("init_value", json_item(value)))
X(InitValue(const std::vector<ScalarVar>& by_column), put_json("init_values", json_list(by_column)))
X(OutputShapeDependOnCompute(), put("shape_depends_on_compute", true))
#undef X

OpAttrDef::OpAttrDef(const char* name) : name(name), settings("attribute") { settings.put("name", name); }
OpAttrDef& OpAttrDef::AttrType(Option kind) { return settings.put("required", kind == REQUIRED), *this; }

#define X(method, type, Value, put_default) \
    OpAttrDef& OpAttrDef::method() { return settings.put("type", type), *this; } \
    OpAttrDef& OpAttrDef::method(Value value) { return settings.put_default, method(); }
X(Bool, "bool", bool, put("default", value))
X(Int, "int", int64_t, put("default", value))
X(Float, "float", float, put("default", double(value)))
X(String, "string", const char*, put("default", value))
X(ListBool, "list_bool", const std::vector<bool>&, put_json("default", json_list(value)))
X(ListInt, "list_int", const std::vector<int64_t>&, put_json("default", json_list(value)))
X(ListFloat, "list_float", const std::vector<float>&, put_json("default", json_list(value)))
X(ListListInt, "list_list_int", const std::vector<std::vector<int64_t>>&, put_json("default", json_list(value)))
#undef X

OpAICoreConfig::OpAICoreConfig(const char*) {}
OpAICoreConfig::~OpAICoreConfig() = default;
OpParamDef& OpAICoreConfig::Input(const char* name) { return find_or_add(inputs_, name); }
OpParamDef& OpAICoreConfig::Output(const char* name) { return find_or_add(outputs_, name); }
OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
    return options_[key] = value, *this;
}

Record OpAICoreConfig::described(const std::string& soc) const {
    std::vector<Record> options;
    for (const auto& [key, value] : options_) options.push_back(Record("option").put("key", key).put("value", value));
    Record chip("chip");
    chip.put("soc", soc).put("inputs", settings_of(inputs_)).put("outputs", settings_of(outputs_));
    return chip.put("options", options);
}

OpAICoreDef::OpAICoreDef(const char* type) : type(type) {}
OpAICoreDef& OpAICoreDef::AddConfig(const char* soc) { return AddConfig(soc, {}); }
OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& config) {
    return configs[soc] = config, *this;
}

// A tiler that a definition names has no TilingParse, and is given an empty compile info.
OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImplRegisterV2::TilingKernelFunc tiler) {
    vizkit::host::Implementation& registered = vizkit::host::implementations()[type];
    if (tiler) registered.tile = tiler;
    if (!registered.make_compile_info) registered.make_compile_info = [] { return vizkit::host::padded_copy("", 0); };
    return *this;
}

OpDef::OpDef(const char* type) : core_(type) {}
OpDef::~OpDef() = default;
OpParamDef& OpDef::Input(const char* name) { return find_or_add(inputs_, name); }
OpParamDef& OpDef::Output(const char* name) { return find_or_add(outputs_, name); }
OpAttrDef& OpDef::Attr(const char* name) { return find_or_add(attributes_, name); }

OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc function) {
    gert::OpImplRegisterV2(core_.type.c_str()).InferShape(function);
    return *this;
}

OpDef& OpDef::SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc function) {
    gert::OpImplRegisterV2(core_.type.c_str()).InferDataType(function);
    return *this;
}

Record OpDef::described() const {
    std::vector<Record> chips;
    for (const auto& [soc, config] : core_.configs) chips.push_back(config.described(soc));
    return Record("definition")
        .put("type", core_.type)
        .put("inputs", settings_of(inputs_))
        .put("outputs", settings_of(outputs_))
        .put("attributes", settings_of(attributes_))
        .put("chips", chips);
}

}  // namespace ops

namespace vizkit::host {
namespace {

struct AddedDefinition {
    ops::OpDef* (*make)(const char*) = nullptr;
    Place at;
    std::map<std::string, ops::OpAICoreConfig (*)()> more_chips;
};

std::map<std::string, AddedDefinition>& added_definitions() {
    static std::map<std::string, AddedDefinition> by_type;
    return by_type;
}

}  // namespace

bool add_definition(const char* type, ops::OpDef* (*make)(const char*), Place at) {
    AddedDefinition& added = added_definitions()[type];
    added.make = make;
    added.at = at;
    return true;
}

bool add_chip_config(const char* type, const char* soc, ops::OpAICoreConfig (*make)()) {
    added_definitions()[type].more_chips[soc] = make;
    return true;
}

void run_definition(const std::string& type) {
    if (auto make = added_definitions()[type].make) make(type.c_str());
}

void describe_definitions() {
    for (const auto& [type, added] : added_definitions()) {
        if (!added.make) continue;
        ops::OpDef* definition = added.make(type.c_str());
        for (const auto& [soc, make] : added.more_chips) definition->AICore().AddConfig(soc.c_str(), make());
        definition->described().put("place", added.at).send();
    }
}

}  // namespace vizkit::host
