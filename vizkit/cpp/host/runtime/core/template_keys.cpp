// The bodies of core/template_keys.h. vizkit/cpp/folders/template_keys.py decodes what is encoded here.
#include "state.h"

namespace vizkit::host {

struct KeyDeclaration {
    struct Field {
        std::string name, kind;
        uint64_t bits;
        std::vector<int64_t> values;
    };
    const char* name;
    Place at;
    std::vector<Field> fields;
    const char* selections = "";
};

namespace {

std::list<KeyDeclaration>& key_declarations() {
    static std::list<KeyDeclaration> all;
    return all;
}

// UI_LIST has values. UI_RANGE has a count and that many inclusive pairs. UI_MIX has those, then values.
std::vector<int64_t> uint_values(const std::vector<int64_t>& listed) {
    if (listed.at(0) == ASCENDC_TPL_UI_LIST) return {listed.begin() + 1, listed.end()};
    std::vector<int64_t> values;
    size_t at = 2;
    for (int64_t range = 0; range < listed.at(1); ++range, at += 2) {
        for (int64_t value = listed.at(at); value <= listed.at(at + 1); ++value) values.push_back(value);
    }
    for (; listed[0] == ASCENDC_TPL_UI_MIX && at < listed.size(); ++at) values.push_back(listed[at]);
    return values;
}

}  // namespace

const KeyDeclaration* declare_key(const char* name, Place at, std::initializer_list<KeyParameter> parameters) {
    KeyDeclaration& declared = key_declarations().emplace_back(KeyDeclaration{name, at});
    for (const KeyParameter& parameter : parameters) {
        std::vector<int64_t> values;
        for (KeyValue each : parameter.listed) values.push_back(each.value);
        if (strcmp(parameter.kind, "uint") == 0) values = uint_values(values);
        declared.fields.push_back({parameter.name, parameter.kind, parameter.bits.value, values});
    }
    return &declared;
}

bool select_keys(const char* text) {
    if (!key_declarations().empty()) key_declarations().back().selections = text;
    return true;
}

// An integer is stored as its index among the declared values. One that is not declared makes the key all ones.
uint64_t encode_key(const KeyDeclaration* declaration, Place at, std::initializer_list<KeyValue> values) {
    tiling().key_encoded_at = at;
    uint64_t key = 0, shift = 0;
    for (size_t index = 0; index < std::min(declaration->fields.size(), values.size()); ++index) {
        const KeyDeclaration::Field& field = declaration->fields[index];
        uint64_t stored = values.begin()[index].value;
        if (field.kind == "uint") {
            auto found = std::find(field.values.begin(), field.values.end(), int64_t(stored));
            if (found == field.values.end()) {
                log(Level::Error, at, "%s is %" PRIu64 ", which its declaration does not list.", field.name.c_str(),
                    stored);
                return UINT64_MAX;
            }
            stored = found - field.values.begin();
        }
        if (shift + field.bits > 64) {
            log(Level::Error, at, "The key's fields take more than 64 bits.");
            return UINT64_MAX;
        }
        key |= stored << shift;
        shift += field.bits;
    }
    return key;
}

void describe_keys() {
    for (const KeyDeclaration& declared : key_declarations()) {
        std::vector<Record> fields;
        for (const KeyDeclaration::Field& field : declared.fields) {
            Record described("parameter");
            described.put("name", field.name).put("type", field.kind).put("bits", field.bits);
            fields.push_back(described.put("values", field.values));
        }
        Record record("key_declaration");
        record.put("name", declared.name).put("place", declared.at).put("parameters", fields);
        record.put("selections", declared.selections).send();
    }
}

}  // namespace vizkit::host
