// Tiling data, tiling keys and the registration macros. The instances of tiling_from in a built library
// tell which structs it reads; before a build, vizkit/cpp/source/tiling_marks.py reads the marks that the macros leave.
#pragma once

namespace vizkit {
template <typename T>
T tiling_from(const void* bytes) {
    T data;
    std::memcpy(static_cast<void*>(&data), bytes, sizeof data);
    return data;
}
template <typename T>
constexpr bool default_tiling = true;
template <typename T, size_t>
constexpr bool tiling_of_keys = true;
// A call instantiates T, if T can be.
template <typename T, size_t = sizeof(T)>
void complete(int) {}
template <typename T>
void complete(...) {}
constexpr bool template_selections(const char*) { return true; }
}  // namespace vizkit

#define GET_TILING_DATA_WITH_STRUCT(Struct, name, tiling) Struct name = vizkit::tiling_from<Struct>(tiling)
#define GET_TILING_DATA(name, tiling) GET_TILING_DATA_WITH_STRUCT(VIZKIT_TILING_STRUCT, name, tiling)
#define GET_TILING_DATA_MEMBER(Struct, member, name, tiling) auto name = vizkit::tiling_from<Struct>(tiling).member
#define GET_TILING_DATA_PTR_WITH_STRUCT(Struct, name, tiling) \
    GET_TILING_DATA_WITH_STRUCT(Struct, name##_held, tiling); \
    Struct* name = &name##_held
#define __tiling_data_ptr__
#define REGISTER_TILING_DEFAULT(Struct) static_assert(vizkit::default_tiling<Struct>)
#define REGISTER_TILING_FOR_TILINGKEY(condition, Struct) static_assert(vizkit::tiling_of_keys<Struct, sizeof(condition)>)
#define REGISTER_NONE_TILING
#define TILING_KEY_IS(key) (TILING_KEY_VAR == (key))
#define TILING_KEY_LIST(first, second) (TILING_KEY_IS(first) || TILING_KEY_IS(second))

// As on the host, each such struct starts at a multiple of 8 bytes and is padded to one.
#define BEGIN_TILING_DATA_DEF(Name) struct alignas(8) Name {
#define TILING_DATA_FIELD_DEF(Type, name) Type name;
#define TILING_DATA_FIELD_DEF_ARR(Type, length, name) Type name[length];
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) alignas(8) Type name; uint64_t : 0;
#define END_TILING_DATA_DEF };
#define REGISTER_TILING_DATA_CLASS(...)

// These list a template's instances for the vendor's build. Here the launch names the one to run.
#define ASCENDC_TPL_ARGS_DECL(...)
#define VIZKIT_SELECTIONS(...) static_assert(vizkit::template_selections(#__VA_ARGS__));
#define ASCENDC_TPL_SEL(...) VIZKIT_SELECTIONS(__VA_ARGS__)
#define C_DT_FLOAT DT_FLOAT
#define C_DT_FLOAT16 DT_FLOAT16
#define C_DT_BF16 DT_BF16
#define C_DT_INT8 DT_INT8
#define C_DT_UINT8 DT_UINT8
#define C_DT_INT16 DT_INT16
#define C_DT_UINT16 DT_UINT16
#define C_DT_INT32 DT_INT32
#define C_DT_UINT32 DT_UINT32
#define C_DT_INT64 DT_INT64
#define C_DT_UINT64 DT_UINT64
#define C_DT_BOOL DT_BOOL
