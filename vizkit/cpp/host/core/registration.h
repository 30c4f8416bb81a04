// IMPL_OP and its relatives, which name an operator's tiler and inference.
#pragma once

namespace vizkit::host {
struct Implementation;
}

// A setting that matters to the vendor's graph compiler or code generators, and not to a launch.
#define VIZKIT_IGNORED_SETTING(name) \
    template <typename... Arguments> \
    auto& name(const Arguments&...) { return *this; }

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
    using Indices = std::initializer_list<int32_t>;

public:
    using TilingKernelFunc = UINT32 (*)(TilingContext*);
    using TilingParseFunc = UINT32 (*)(TilingParseContext*);
    using KernelFunc = UINT32 (*)(KernelContext*);
    using InferShapeKernelFunc = UINT32 (*)(InferShapeContext*);
    using InferShapeRangeKernelFunc = UINT32 (*)(InferShapeRangeContext*);
    using InferDataTypeKernelFunc = UINT32 (*)(InferDataTypeContext*);

    explicit OpImplRegisterV2(const char* type);
    OpImplRegisterV2& Tiling(TilingKernelFunc tiler, size_t most_bytes = 2048);
    OpImplRegisterV2& InferShape(InferShapeKernelFunc function);
    OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function);
    OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();
    OpImplRegisterV2& InputsDataDependency(Indices inputs);
    OpImplRegisterV2& TilingInputsDataDependency(Indices inputs, std::initializer_list<TilingPlacement> = {});

    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(TilingParseFunc parse) {
        return set_parse(parse, []() -> void* { return new CompileInfo(); });
    }
    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(KernelFunc parse) {
        return TilingParse<CompileInfo>(reinterpret_cast<TilingParseFunc>(parse));
    }

    // These follow the definition's attributes.
    OpImplRegisterV2& PrivateAttr(const char* name);
    OpImplRegisterV2& PrivateAttr(const char* name, int64_t value);
    OpImplRegisterV2& PrivateAttr(const char* name, float value);
    OpImplRegisterV2& PrivateAttr(const char* name, bool value);
    OpImplRegisterV2& PrivateAttr(const char* name, const char* value);
    OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<int64_t>& values);
    OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<float>& values);

    OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc) { return *this; }
    OpImplRegisterV2& HostInputs(Indices) { return *this; }
    OpImplRegisterV2& OutputShapeDependOnCompute(Indices) { return *this; }
    OpImplRegisterV2& NullableOutputs(Indices) { return *this; }
    VIZKIT_IGNORED_SETTING(GenSimplifiedKey)
    VIZKIT_IGNORED_SETTING(InferFormat)
    VIZKIT_IGNORED_SETTING(CheckSupport)
    VIZKIT_IGNORED_SETTING(OpSelectFormat)
    VIZKIT_IGNORED_SETTING(OpExecuteFunc)
    VIZKIT_IGNORED_SETTING(Op2StageExecuteFuncs)
    VIZKIT_IGNORED_SETTING(CalcOpParam)
    VIZKIT_IGNORED_SETTING(GenerateTask)
    VIZKIT_IGNORED_SETTING(ExceptionDumpParseFunc)

private:
    OpImplRegisterV2& set_parse(TilingParseFunc parse, void* (*make_compile_info)());
    vizkit::host::Implementation* implementation_;
};

}  // namespace gert

#define IMPL_OP(Type) static gert::OpImplRegisterV2 VIZKIT_UNIQUE(vizkit_registered_) = gert::OpImplRegisterV2(#Type)
#define IMPL_OP_INFERSHAPE(Type) IMPL_OP(Type)
#define IMPL_OP_OPTILING(Type) IMPL_OP(Type)
