// Tiling keys that hold a kernel's template arguments. The fields are packed from bit 0, in the order declared.
#pragma once

#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_INPUT(index) (100000000 + (index))
#define ASCENDC_TPL_OUTPUT(index) (900000000 + (index))

namespace vizkit::host {

// Any integer or enum, with no complaint about narrowing.
struct KeyValue {
    template <typename T>
    KeyValue(const T& given) : value(static_cast<uint64_t>(given)) {}
    uint64_t value;
};

struct KeyParameter {
    const char* name;
    const char* kind;
    KeyValue bits;
    std::initializer_list<KeyValue> listed;
};

struct KeyDeclaration;
const KeyDeclaration* declare_key(const char* name, Place at, std::initializer_list<KeyParameter> parameters);
bool select_keys(const char* text);
uint64_t encode_key(const KeyDeclaration* declaration, Place at, std::initializer_list<KeyValue> values);

}  // namespace vizkit::host

#define ASCENDC_TPL_BOOL_DECL(name, ...) {#name, "bool", 1, {__VA_ARGS__}}
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) {#name, "uint", bits, {__VA_ARGS__}}
#define ASCENDC_TPL_DTYPE_DECL(name, ...) {#name, "dtype", 8, {__VA_ARGS__}}
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) {#name, "datatype", 8, {__VA_ARGS__}}
#define ASCENDC_TPL_FORMAT_DECL(name, ...) {#name, "format", 8, {__VA_ARGS__}}
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) {#name, "kernel_type", 8, {__VA_ARGS__}}
#define ASCENDC_TPL_ARGS_DECL(name, ...) \
    static const vizkit::host::KeyDeclaration* const g_tilingDeclareParams = \
        vizkit::host::declare_key(#name, {__FILE__, __LINE__}, {__VA_ARGS__})

#define GET_TPL_TILING_KEY(...) vizkit::host::encode_key(g_tilingDeclareParams, {__FILE__, __LINE__}, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))

// The vendor's build preprocesses the selections and never compiles them, so they need not be C++. They stay text.
#define ASCENDC_TPL_BOOL_SEL(name, ...) #name[__VA_ARGS__]
#define ASCENDC_TPL_UINT_SEL(name, ...) #name[__VA_ARGS__]
#define ASCENDC_TPL_DTYPE_SEL(name, ...) #name[__VA_ARGS__]
#define ASCENDC_TPL_DATATYPE_SEL(name, ...) #name[__VA_ARGS__]
#define ASCENDC_TPL_FORMAT_SEL(name, ...) #name[__VA_ARGS__]
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL(name, ...) #name[__VA_ARGS__]
#define ASCENDC_TPL_KERNEL_TYPE_SEL(...) "kernel type"[__VA_ARGS__]
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) "tiling struct"[__VA_ARGS__]
#define ASCENDC_TPL_DETERMINISTIC_SEL(...)
#define ASCENDC_TPL_ARGS_SEL(...) {__VA_ARGS__}
#define VIZKIT_TEXT_OF(...) #__VA_ARGS__
#define ASCENDC_TPL_SEL(...) \
    static const bool VIZKIT_UNIQUE(vizkit_selected_) = vizkit::host::select_keys(VIZKIT_TEXT_OF(__VA_ARGS__));
