// The contexts that inference, TilingParse and the tiler are given.
// GetInputShape(i) and its like count the tensors that are present, with lists flattened.
// The Optional, Required and Dynamic forms count the inputs of the definition.
#pragma once

namespace vizkit::host {
void note_plain_struct(const std::type_info& type, size_t size);

// vizkit finds the struct's fields from this function's instances in the debug information.
template <typename T>
void tiling_struct_is() { note_plain_struct(typeid(T), sizeof(T)); }
}  // namespace vizkit::host

namespace gert {

// Where one tensor of the definition lies among those that are present.
class AnchorInstanceInfo {
public:
    AnchorInstanceInfo(uint32_t start = 0, uint32_t count = 0) : start_(start), count_(count) {}
    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }

private:
    uint32_t start_, count_;
};

class ComputeNodeInfo {
public:
    const char* GetNodeType() const;
    const char* GetNodeName() const;
    size_t GetIrInputsNum() const;
    size_t GetIrOutputsNum() const;
    size_t GetInputsNum() const;
    size_t GetOutputsNum() const;
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t ir_index) const;
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t ir_index) const;
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const;
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const;
    const RuntimeAttrs* GetAttrs() const;
};

class KernelContext {};

// A process serves one request, so a context needs no state of its own.
class ExtendedKernelContext : public KernelContext {
public:
    const char* GetNodeType() const;
    const char* GetNodeName() const;
    const ComputeNodeInfo* GetComputeNodeInfo() const;
    size_t GetComputeNodeInputNum() const;
    size_t GetComputeNodeOutputNum() const;
    const RuntimeAttrs* GetAttrs() const;
    const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t ir_index) const;
    const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t ir_index) const;
    const CompileTimeTensorDesc* GetInputDesc(size_t index) const;
    const CompileTimeTensorDesc* GetOptionalInputDesc(size_t ir_index) const;
    const CompileTimeTensorDesc* GetRequiredInputDesc(size_t ir_index) const;
    const CompileTimeTensorDesc* GetDynamicInputDesc(size_t ir_index, size_t member) const;
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const;
    const Tensor* GetInputTensor(size_t index) const;
    const Tensor* GetOptionalInputTensor(size_t ir_index) const;
    const Tensor* GetRequiredInputTensor(size_t ir_index) const;
    const Tensor* GetDynamicInputTensor(size_t ir_index, size_t member) const;
};

class InferShapeContext : public ExtendedKernelContext {
public:
    const Shape* GetInputShape(size_t index) const;
    const Shape* GetOptionalInputShape(size_t ir_index) const;
    const Shape* GetRequiredInputShape(size_t ir_index) const;
    const Shape* GetDynamicInputShape(size_t ir_index, size_t member) const;
    Shape* GetOutputShape(size_t index);
};

class InferDataTypeContext : public ExtendedKernelContext {
public:
    ge::DataType GetInputDataType(size_t index) const;
    ge::DataType GetOptionalInputDataType(size_t ir_index) const;
    ge::DataType GetRequiredInputDataType(size_t ir_index) const;
    ge::DataType GetDynamicInputDataType(size_t ir_index, size_t member) const;
    ge::DataType GetOutputDataType(size_t index) const;
    ge::graphStatus SetOutputDataType(size_t index, ge::DataType dtype);
};

// Ranges are for graphs whose shapes are not known yet. Such functions only have to compile.
class InferShapeRangeContext : public ExtendedKernelContext {
public:
#define VIZKIT_RANGE(Result, name) \
    Result* name(size_t, size_t = 0) const { vizkit::host::unmodelled("InferShapeRangeContext::" #name); }
    VIZKIT_RANGE(const Range<Shape>, GetInputShapeRange)
    VIZKIT_RANGE(const Range<Shape>, GetOptionalInputShapeRange)
    VIZKIT_RANGE(const Range<Shape>, GetRequiredInputShapeRange)
    VIZKIT_RANGE(const Range<Shape>, GetDynamicInputShapeRange)
    VIZKIT_RANGE(const TensorRange, GetInputTensorRange)
    VIZKIT_RANGE(const TensorRange, GetOptionalInputTensorRange)
    VIZKIT_RANGE(const TensorRange, GetRequiredInputTensorRange)
    VIZKIT_RANGE(const TensorRange, GetDynamicInputTensorRange)
    VIZKIT_RANGE(Range<Shape>, GetOutputShapeRange)
#undef VIZKIT_RANGE
};

class TilingParseContext : public ExtendedKernelContext {
public:
    const char* GetCompiledJson() const { return "{}"; }
    fe::PlatFormInfos* GetPlatformInfo() const;
    template <typename T>
    T* GetCompiledInfo() { return static_cast<T*>(compile_info()); }

private:
    void* compile_info() const;
};

class TilingData {
public:
    TilingData(void* bytes, size_t capacity) : bytes_(bytes), capacity_(capacity) {}
    void* GetData() { return bytes_; }
    const void* GetData() const { return bytes_; }
    size_t GetCapacity() const { return capacity_; }
    size_t GetDataSize() const { return size_; }
    void SetDataSize(size_t size) { size_ = size; }
    void* Expand(size_t more);
    void Init(size_t capacity, void* bytes) { *this = {bytes, capacity}; }
    static ge::graphStatus CalcTotalSize(size_t capacity, size_t& total) {
        return __builtin_add_overflow(capacity, sizeof(TilingData), &total) ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
    }

    template <typename T>
    ge::graphStatus Append(const T& value) {
        if constexpr (std::is_class_v<T>) {
            if (size_ == 0) vizkit::host::tiling_struct_is<T>();
        }
        return Append(&value, 1);
    }
    template <typename T>
    ge::graphStatus Append(const T* values, size_t count) {
        void* room = Expand(count * sizeof(T));
        return room ? (memcpy(room, values, count * sizeof(T)), ge::GRAPH_SUCCESS) : ge::GRAPH_FAILED;
    }
    template <typename T>
    TilingData& operator<<(const T& value) { return Append(value), *this; }

private:
    void* bytes_;
    size_t capacity_, size_ = 0;
};

struct Dim3 {
    Dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
    uint32_t x, y, z;
};

class TilingContext : public ExtendedKernelContext {
    using Place = vizkit::host::Place;

public:
    const StorageShape* GetInputShape(size_t index) const;
    const StorageShape* GetOptionalInputShape(size_t ir_index) const;
    const StorageShape* GetRequiredInputShape(size_t ir_index) const;
    const StorageShape* GetDynamicInputShape(size_t ir_index, size_t member) const;
    const StorageShape* GetOutputShape(size_t index) const;

    fe::PlatFormInfos* GetPlatformInfo() const;
    const void* GetCompileInfo() const;
    template <typename T>
    const T* GetCompileInfo() const { return static_cast<const T*>(GetCompileInfo()); }
    int32_t GetDeterministic() const;
    int32_t GetDeterministicLevel() const { return GetDeterministic(); }

    TilingData* GetRawTilingData();
    template <typename T>
    T* GetTilingData() {
        if (sizeof(T) > GetRawTilingData()->GetCapacity()) return nullptr;
        vizkit::host::tiling_struct_is<T>();
        GetRawTilingData()->SetDataSize(sizeof(T));
        return static_cast<T*>(GetRawTilingData()->GetData());
    }
    size_t* GetWorkspaceSizes(size_t count);
    size_t GetWorkspaceNum() const;

    ge::graphStatus SetTilingKey(uint64_t key, Place at = Place::here());
    uint64_t GetTilingKey() const;
    ge::graphStatus SetBlockDim(uint32_t blocks, Place at = Place::here());
    uint32_t GetBlockDim() const;
    ge::graphStatus SetSimdNumBlocks(uint32_t blocks, Place at = Place::here()) { return SetBlockDim(blocks, at); }
    uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
    ge::graphStatus SetNeedAtomic(bool needed);
    bool NeedAtomic() const;
    ge::graphStatus SetScheduleMode(uint32_t mode);
    uint32_t GetScheduleMode() const;

    ge::graphStatus SetSimtGridDim(const Dim3&) { vizkit::host::unmodelled("SetSimtGridDim"); }
    ge::graphStatus SetSimtBlockDim(const Dim3&) { vizkit::host::unmodelled("SetSimtBlockDim"); }

    // These can be read back, and change nothing in a launch on vector cores.
#define VIZKIT_SETTING(Type, name, held) \
    ge::graphStatus Set##name(Type value) { return held = value, ge::GRAPH_SUCCESS; } \
    Type Get##name() const { return held; }
    VIZKIT_SETTING(uint32_t, LocalMemorySize, local_memory_)
    VIZKIT_SETTING(uint32_t, DynUBufSize, local_memory_)
    VIZKIT_SETTING(uint32_t, AicpuBlockDim, aicpu_blocks_)
    VIZKIT_SETTING(uint32_t, AicpuNumBlocks, aicpu_blocks_)
    VIZKIT_SETTING(int32_t, TilingCond, condition_)
#undef VIZKIT_SETTING

    // Every tensor is contiguous, so none is a view.
#define VIZKIT_NO_VIEW(Kind) \
    bool Kind##IsView(size_t, size_t = 0) const { return false; } \
    const Stride* Get##Kind##Stride(size_t, size_t = 0) const { return nullptr; } \
    int64_t Get##Kind##Offset(size_t, size_t = 0) const { return -1; }
    VIZKIT_NO_VIEW(Input)
    VIZKIT_NO_VIEW(OptionalInput)
    VIZKIT_NO_VIEW(RequiredInput)
    VIZKIT_NO_VIEW(DynamicInput)
    VIZKIT_NO_VIEW(Output)
#undef VIZKIT_NO_VIEW

private:
    uint32_t local_memory_ = 0, aicpu_blocks_ = 0;
    int32_t condition_ = 0;
};

}  // namespace gert
