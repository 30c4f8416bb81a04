// Tiling structs made of the field macros. A field is aligned to its element's size and an inner struct to 8 bytes,
// and every struct is padded with zeros to a multiple of 8.
#pragma once

namespace optiling {
class TilingDef;
}

namespace vizkit::host {

// As NumPy spells it. V is anything else.
template <typename T>
constexpr char kind_of = std::is_same_v<T, bool> ? 'b' : std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i'
                         : std::is_unsigned_v<T> || std::is_enum_v<T> ? 'u' : 'V';

bool add_tiling_class(const char* type_and_key, optiling::TilingDef* (*make)());

}  // namespace vizkit::host

namespace optiling {

class TilingDef {
public:
    void SaveToBuffer(void* buffer, size_t capacity);
    void SetDataPtr(void* buffer);
    size_t GetDataSize() const;
    const char* GetTilingClassName() const;

protected:
    // The prefix keeps these apart from the members that a struct's fields add.
    TilingDef();
    void vizkit_finish(const char* name, bool owns_bytes, void* bytes);
    size_t vizkit_add(const char* name, const char* type, char kind, size_t item_size, int64_t count);
    size_t vizkit_add(const char* name, TilingDef& inner);
    void vizkit_store(size_t offset, const void* value, size_t size, vizkit::host::Place at);
    void* vizkit_address(size_t offset) const;

private:
    struct State;
    State* vizkit_state_;
};

}  // namespace optiling

#define BEGIN_TILING_DATA_DEF(Name) \
    class Name : public ::optiling::TilingDef { \
    public: \
        Name() { vizkit_finish(#Name, true, nullptr); } \
        explicit Name(void* bytes) { vizkit_finish(#Name, false, bytes); }

// As in the vendor's, the getter gives what the setter was last given, wherever the bytes now are.
#define TILING_DATA_FIELD_DEF(Type, name) \
    void set_##name(Type vizkit_value, vizkit::host::Place vizkit_at = vizkit::host::Place::here()) { \
        name##_ = vizkit_value; \
        vizkit_store(name##_offset_, &name##_, sizeof(Type), vizkit_at); \
    } \
    Type get_##name() const { return name##_; } \
    Type name##_ = {}; \
    size_t name##_offset_ = vizkit_add(#name, #Type, vizkit::host::kind_of<Type>, sizeof(Type), -1);

#define TILING_DATA_FIELD_DEF_ARR(Type, count, name) \
    void set_##name(const Type* vizkit_values, vizkit::host::Place vizkit_at = vizkit::host::Place::here()) { \
        vizkit_store(name##_offset_, vizkit_values, (count) * sizeof(Type), vizkit_at); \
    } \
    Type* get_##name() const { return static_cast<Type*>(vizkit_address(name##_offset_)); } \
    size_t name##_offset_ = vizkit_add(#name, #Type, vizkit::host::kind_of<Type>, sizeof(Type), count);

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
    Type name{nullptr}; \
    size_t name##_offset_ = vizkit_add(#name, name);

#define END_TILING_DATA_DEF };

#define REGISTER_TILING_DATA_CLASS(type_and_key, Name) \
    static const bool vizkit_class_##type_and_key##Name = \
        vizkit::host::add_tiling_class(#type_and_key, []() -> ::optiling::TilingDef* { return new Name; });
