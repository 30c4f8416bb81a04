// The bodies of core/tiling_structs.h, and which struct the tiling buffer holds.
#include <cxxabi.h>

#include "state.h"

namespace vizkit::host {
namespace {

struct MacroField {
    std::string name;
    char kind;
    size_t item_size, offset;
    int64_t count;  // -1 unless it is an array
};

struct MacroStruct {
    const char* name = "";
    size_t size = 0;
    std::vector<MacroField> fields;  // with those of inner structs
    std::vector<Record> members;  // as they are declared
};

struct StructsSeen {
    std::map<std::string, optiling::TilingDef* (*)()> classes;
    std::map<std::string, const MacroStruct*> by_name;
    std::map<const char*, Place> last_set;  // by a field's address. No struct's bytes are freed, so none is reused.
    std::map<const char*, const MacroStruct*> in_buffer;  // by address
    const std::type_info* plain_type = nullptr;
    size_t plain_size = 0;
};

StructsSeen& structs_seen() {
    static StructsSeen seen;
    return seen;
}

size_t rounded_up(size_t size, size_t multiple) { return (size + multiple - 1) / multiple * multiple; }

void note_macro_struct(const MacroStruct& layout, const void* address) {
    auto offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(tiling().data.GetData());
    if (offset >= Tiling::CAPACITY) return;
    const auto* start = static_cast<const char*>(address);
    auto& held = structs_seen().in_buffer;
    held.erase(held.lower_bound(start), held.lower_bound(start + layout.size));
    held[start] = &layout;
    if (offset == 0) structs_seen().plain_type = nullptr;
}

}  // namespace

void note_plain_struct(const std::type_info& type, size_t size) {
    structs_seen().plain_type = &type;
    structs_seen().plain_size = size;
}

bool add_tiling_class(const char* type_and_key, optiling::TilingDef* (*make)()) {
    return structs_seen().classes.emplace(type_and_key, make).second;
}

void describe_tiling_classes() {
    for (const auto& [key, make] : structs_seen().classes) {
        Record("tiling_class").put("key", key).put("name", make()->GetTilingClassName()).send();
    }
    for (const auto& [name, layout] : structs_seen().by_name) {
        Record("declared_struct").put("name", name).put("members", layout->members).send();
    }
}

void describe_tiling_struct() {
    StructsSeen& seen = structs_seen();
    const auto* buffer = static_cast<const char*>(tiling().data.GetData());
    if (seen.plain_type) {
        const char* name = abi::__cxa_demangle(seen.plain_type->name(), nullptr, nullptr, nullptr);
        return Record("plain_struct").put("name", name).put("size", seen.plain_size).send();
    }
    for (const auto& [start, layout] : seen.in_buffer) {
        std::vector<Record> fields;
        for (const MacroField& field : layout->fields) {
            Record described("field");
            described.put("name", field.name).put("type", field.kind + std::to_string(field.item_size));
            described.put("offset", start - buffer + field.offset).put("count", field.count);
            fields.push_back(described.put("place", seen.last_set[start + field.offset]));
        }
        Record("macro_struct").put("name", layout->name).put("size", layout->size).put("fields", fields).send();
    }
}

}  // namespace vizkit::host

namespace optiling {

using vizkit::host::Record;
using vizkit::host::rounded_up;
using vizkit::host::structs_seen;

struct TilingDef::State {
    vizkit::host::MacroStruct layout;
    std::vector<std::pair<State*, size_t>> inner;  // with their offsets
    char* bytes = nullptr;
    bool is_borrowed = false;

    void move_to(char* start, bool borrowed) {
        bytes = start;
        is_borrowed = borrowed;
        for (auto [state, offset] : inner) state->move_to(start + offset, true);
    }
};

TilingDef::TilingDef() : vizkit_state_(new State) {}
size_t TilingDef::GetDataSize() const { return vizkit_state_->layout.size; }
const char* TilingDef::GetTilingClassName() const { return vizkit_state_->layout.name; }
void* TilingDef::vizkit_address(size_t offset) const { return vizkit_state_->bytes + offset; }

size_t TilingDef::vizkit_add(const char* name, const char* type, char kind, size_t item_size, int64_t count) {
    auto& layout = vizkit_state_->layout;
    size_t offset = rounded_up(layout.size, item_size);
    layout.fields.push_back({name, kind, item_size, offset, count});
    layout.members.push_back(Record("number").put("name", name).put("type", type).put("count", count));
    layout.size = offset + item_size * (count < 0 ? 1 : count);
    return offset;
}

size_t TilingDef::vizkit_add(const char* name, TilingDef& inner) {
    auto& layout = vizkit_state_->layout;
    size_t offset = rounded_up(layout.size, 8);
    for (vizkit::host::MacroField field : inner.vizkit_state_->layout.fields) {
        field.name = name + ("." + field.name);
        field.offset += offset;
        layout.fields.push_back(field);
    }
    const char* type = inner.GetTilingClassName();
    layout.members.push_back(Record("struct").put("name", name).put("type", type).put("count", -1));
    layout.size = offset + inner.GetDataSize();
    vizkit_state_->inner.emplace_back(inner.vizkit_state_, offset);
    return offset;
}

void TilingDef::vizkit_finish(const char* name, bool owns_bytes, void* bytes) {
    auto& layout = vizkit_state_->layout;
    layout.name = name;
    structs_seen().by_name.emplace(name, &layout);
    layout.size = rounded_up(layout.size, 8);
    if (owns_bytes) vizkit_state_->move_to(new char[layout.size](), false);
    if (bytes) SetDataPtr(bytes);
}

void TilingDef::vizkit_store(size_t offset, const void* value, size_t size, vizkit::host::Place at) {
    memmove(vizkit_state_->bytes + offset, value, size);
    structs_seen().last_set[vizkit_state_->bytes + offset] = at;
}

// As in the vendor's, what was set before is not carried over.
void TilingDef::SetDataPtr(void* buffer) {
    vizkit_state_->move_to(static_cast<char*>(buffer), true);
    vizkit::host::note_macro_struct(vizkit_state_->layout, buffer);
}

// As in the vendor's, a struct whose bytes lie in another's memory counts as saved already.
void TilingDef::SaveToBuffer(void* buffer, size_t capacity) {
    const State& state = *vizkit_state_;
    if (state.is_borrowed) return;
    if (state.layout.size > capacity) {
        return log(vizkit::host::Level::Error, {}, "SaveToBuffer has room for %zu B, and %s takes %zu B.", capacity,
                   state.layout.name, state.layout.size);
    }
    memcpy(buffer, state.bytes, state.layout.size);
    auto& last_set = structs_seen().last_set;
    for (const auto& field : state.layout.fields) {
        last_set[static_cast<char*>(buffer) + field.offset] = last_set[state.bytes + field.offset];
    }
    vizkit::host::note_macro_struct(state.layout, buffer);
}

}  // namespace optiling
