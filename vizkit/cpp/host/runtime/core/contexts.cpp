// The bodies of core/contexts.h and core/attributes.h.
#include "state.h"

vizkit::host::Tiling& vizkit::host::tiling() {
    static Tiling set;
    return set;
}

namespace gert {
namespace {

using vizkit::host::request;
using vizkit::host::tiling;

template <typename T>
T* item_or_null(std::vector<T>& items, size_t index) { return index < items.size() ? &items[index] : nullptr; }

Tensor* present_input(size_t index) { return item_or_null(request().inputs.present, index); }
Tensor* present_output(size_t index) { return item_or_null(request().outputs.present, index); }

Tensor* declared_input(size_t ir_index, size_t member = 0) {
    const AnchorInstanceInfo* declared = item_or_null(request().inputs.declared, ir_index);
    if (!declared || member >= declared->GetInstanceNum()) return nullptr;
    return present_input(declared->GetInstanceStart() + member);
}

Shape* origin_of(Tensor* tensor) { return tensor ? &tensor->MutableOriginShape() : nullptr; }
const StorageShape* shapes_of(const Tensor* tensor) { return tensor ? &tensor->GetShape() : nullptr; }
ge::DataType dtype_of(const Tensor* tensor) { return tensor ? tensor->GetDataType() : ge::DT_UNDEFINED; }

const ComputeNodeInfo the_node;
fe::PlatFormInfos the_platform;

}  // namespace

size_t RuntimeAttrs::GetAttrNum() const { return addresses.size(); }
const void* RuntimeAttrs::address_of(size_t index) const {
    return index < addresses.size() ? addresses[index] : nullptr;
}

using Node = ComputeNodeInfo;
const char* Node::GetNodeType() const { return request().type.c_str(); }
const char* Node::GetNodeName() const { return request().type.c_str(); }
size_t Node::GetIrInputsNum() const { return request().inputs.declared.size(); }
size_t Node::GetIrOutputsNum() const { return request().outputs.declared.size(); }
size_t Node::GetInputsNum() const { return request().inputs.present.size(); }
size_t Node::GetOutputsNum() const { return request().outputs.present.size(); }
const AnchorInstanceInfo* Node::GetInputInstanceInfo(size_t at) const {
    return item_or_null(request().inputs.declared, at);
}
const AnchorInstanceInfo* Node::GetOutputInstanceInfo(size_t at) const {
    return item_or_null(request().outputs.declared, at);
}
const CompileTimeTensorDesc* Node::GetInputTdInfo(size_t at) const { return present_input(at); }
const CompileTimeTensorDesc* Node::GetOutputTdInfo(size_t at) const { return present_output(at); }
const RuntimeAttrs* Node::GetAttrs() const { return &request().attributes; }

using Context = ExtendedKernelContext;
const char* Context::GetNodeType() const { return the_node.GetNodeType(); }
const char* Context::GetNodeName() const { return the_node.GetNodeName(); }
const ComputeNodeInfo* Context::GetComputeNodeInfo() const { return &the_node; }
size_t Context::GetComputeNodeInputNum() const { return the_node.GetInputsNum(); }
size_t Context::GetComputeNodeOutputNum() const { return the_node.GetOutputsNum(); }
const RuntimeAttrs* Context::GetAttrs() const { return the_node.GetAttrs(); }
const AnchorInstanceInfo* Context::GetIrInputInstanceInfo(size_t at) const { return the_node.GetInputInstanceInfo(at); }
const AnchorInstanceInfo* Context::GetIrOutputInstanceInfo(size_t at) const {
    return the_node.GetOutputInstanceInfo(at);
}
const CompileTimeTensorDesc* Context::GetInputDesc(size_t at) const { return present_input(at); }
const CompileTimeTensorDesc* Context::GetOptionalInputDesc(size_t at) const { return declared_input(at); }
const CompileTimeTensorDesc* Context::GetRequiredInputDesc(size_t at) const { return declared_input(at); }
const CompileTimeTensorDesc* Context::GetDynamicInputDesc(size_t at, size_t member) const {
    return declared_input(at, member);
}
const CompileTimeTensorDesc* Context::GetOutputDesc(size_t at) const { return present_output(at); }
const Tensor* Context::GetInputTensor(size_t at) const { return present_input(at); }
const Tensor* Context::GetOptionalInputTensor(size_t at) const { return declared_input(at); }
const Tensor* Context::GetRequiredInputTensor(size_t at) const { return declared_input(at); }
const Tensor* Context::GetDynamicInputTensor(size_t at, size_t member) const { return declared_input(at, member); }

const Shape* InferShapeContext::GetInputShape(size_t at) const { return origin_of(present_input(at)); }
const Shape* InferShapeContext::GetOptionalInputShape(size_t at) const { return origin_of(declared_input(at)); }
const Shape* InferShapeContext::GetRequiredInputShape(size_t at) const { return origin_of(declared_input(at)); }

Shape* InferShapeContext::GetOutputShape(size_t at) {
    request().inferred_shapes.insert(at);
    return origin_of(present_output(at));
}

const Shape* InferShapeContext::GetDynamicInputShape(size_t at, size_t member) const {
    return origin_of(declared_input(at, member));
}

ge::DataType InferDataTypeContext::GetInputDataType(size_t at) const { return dtype_of(present_input(at)); }
ge::DataType InferDataTypeContext::GetOptionalInputDataType(size_t at) const { return dtype_of(declared_input(at)); }
ge::DataType InferDataTypeContext::GetRequiredInputDataType(size_t at) const { return dtype_of(declared_input(at)); }
ge::DataType InferDataTypeContext::GetOutputDataType(size_t at) const { return dtype_of(present_output(at)); }

ge::DataType InferDataTypeContext::GetDynamicInputDataType(size_t at, size_t member) const {
    return dtype_of(declared_input(at, member));
}

ge::graphStatus InferDataTypeContext::SetOutputDataType(size_t at, ge::DataType dtype) {
    if (!present_output(at)) return ge::GRAPH_FAILED;
    present_output(at)->SetDataType(dtype);
    return ge::GRAPH_SUCCESS;
}

fe::PlatFormInfos* TilingParseContext::GetPlatformInfo() const { return &the_platform; }
void* TilingParseContext::compile_info() const { return tiling().compile_info; }

void* TilingData::Expand(size_t more) {
    if (size_ > capacity_ || more > capacity_ - size_) return nullptr;
    return static_cast<char*>(bytes_) + std::exchange(size_, size_ + more);
}

const StorageShape* TilingContext::GetInputShape(size_t at) const { return shapes_of(present_input(at)); }
const StorageShape* TilingContext::GetOptionalInputShape(size_t at) const { return shapes_of(declared_input(at)); }
const StorageShape* TilingContext::GetRequiredInputShape(size_t at) const { return shapes_of(declared_input(at)); }
const StorageShape* TilingContext::GetOutputShape(size_t at) const { return shapes_of(present_output(at)); }

const StorageShape* TilingContext::GetDynamicInputShape(size_t at, size_t member) const {
    return shapes_of(declared_input(at, member));
}

fe::PlatFormInfos* TilingContext::GetPlatformInfo() const { return &the_platform; }
const void* TilingContext::GetCompileInfo() const { return tiling().compile_info; }
int32_t TilingContext::GetDeterministic() const { return request().deterministic; }
TilingData* TilingContext::GetRawTilingData() { return &tiling().data; }
size_t TilingContext::GetWorkspaceNum() const { return tiling().workspace_count; }
uint64_t TilingContext::GetTilingKey() const { return tiling().key; }
uint32_t TilingContext::GetBlockDim() const { return tiling().blocks; }
bool TilingContext::NeedAtomic() const { return tiling().need_atomic; }
uint32_t TilingContext::GetScheduleMode() const { return tiling().schedule_mode; }

size_t* TilingContext::GetWorkspaceSizes(size_t count) {
    if (count > vizkit::host::Tiling::MOST_WORKSPACES) return nullptr;
    tiling().workspace_count = count;
    return tiling().workspaces;
}

ge::graphStatus TilingContext::SetTilingKey(uint64_t key, Place at) {
    tiling().key = key;
    tiling().key_at = at;
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilingContext::SetBlockDim(uint32_t blocks, Place at) {
    tiling().blocks = blocks;
    tiling().blocks_at = at;
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilingContext::SetNeedAtomic(bool needed) {
    tiling().need_atomic = needed;
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus TilingContext::SetScheduleMode(uint32_t mode) {
    tiling().schedule_mode = mode;
    return ge::GRAPH_SUCCESS;
}

}  // namespace gert
