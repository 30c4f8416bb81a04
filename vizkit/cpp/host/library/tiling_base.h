// opbase's TilingBaseClass: the steps of a tiler, in order. Each repository brings the registry that tries its classes.
#pragma once

#include "log_text.h"

#ifndef ASCENDC_EXTERN_C
#define ASCENDC_EXTERN_C
#endif

namespace Ops::Base {

struct AiCoreParams {
    uint64_t ubSize = 0, numBlocks = 0, aicNum = 0, l1Size = 0, l0aSize = 0, l0bSize = 0, l0cSize = 0;
};

struct CompileInfoCommon {
    uint32_t aivNum, aicNum;
    uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
    int64_t coreNum;
    int32_t socVersion;
    uint32_t rsvd;
};

class TilingBaseClass {
public:
    explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
    virtual ~TilingBaseClass() = default;
    virtual void Reset(gert::TilingContext* context) { context_ = context; }

    // GRAPH_PARAM_INVALID tells a registry to try its next class.
    ge::graphStatus DoTiling() {
        if (context_ == nullptr) {
            vizkit::host::library_error("TilingBaseClass was given no context.");
            return ge::GRAPH_FAILED;
        }
        ge::graphStatus status = GetShapeAttrsInfo();
        if (status == ge::GRAPH_SUCCESS) status = GetPlatformInfo();
        if (status == ge::GRAPH_SUCCESS) status = IsCapable() ? DoOpTiling() : ge::GRAPH_PARAM_INVALID;
        if (status == ge::GRAPH_SUCCESS) status = DoLibApiTiling();
        if (status == ge::GRAPH_SUCCESS) status = GetWorkspaceSize();
        if (status == ge::GRAPH_SUCCESS) status = PostTiling();
        if (status != ge::GRAPH_SUCCESS) return status;
        context_->SetTilingKey(GetTilingKey());
        DumpTilingInfo();
        return ge::GRAPH_SUCCESS;
    }

protected:
    virtual ge::graphStatus GetShapeAttrsInfo() = 0;
    virtual ge::graphStatus GetPlatformInfo() = 0;
    virtual bool IsCapable() = 0;
    virtual ge::graphStatus DoOpTiling() = 0;
    virtual ge::graphStatus DoLibApiTiling() = 0;
    virtual ge::graphStatus GetWorkspaceSize() = 0;
    virtual ge::graphStatus PostTiling() = 0;
    virtual uint64_t GetTilingKey() const = 0;

    // The plan shows every field by name, so the bytes are not logged as well.
    virtual void DumpTilingInfo() {}
    int64_t DefaultTilingInfoDump() { return 0; }

    static uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) {
        if (cube_cores == 0 || cube_cores > vector_cores) return slices;
        const uint32_t per_block = vector_cores / cube_cores;
        return (slices + per_block - 1) / per_block;
    }

    template <typename Shape>
    std::string GetShapeDebugStr(const Shape& shape) const {
        std::string text;
        for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
            text += (axis ? ", " : "") + std::to_string(shape.GetDim(axis));
        }
        return "[" + text + "]";
    }

    std::string GetTensorDebugStr(const gert::StorageShape* shape, const gert::CompileTimeTensorDesc* tensor) {
        if (shape == nullptr || tensor == nullptr) return "nil ";
        return ToString(tensor->GetDataType()) + ToString(shape->GetStorageShape()) + " " +
               ToString(tensor->GetStorageFormat()) + " ";
    }

    std::string GetTilingContextDebugStr() {
        std::string text = "inputs: ";
        for (size_t index = 0; index < context_->GetComputeNodeInputNum(); ++index) {
            text += GetTensorDebugStr(context_->GetInputShape(index), context_->GetInputDesc(index));
        }
        text += "outputs: ";
        for (size_t index = 0; index < context_->GetComputeNodeOutputNum(); ++index) {
            text += GetTensorDebugStr(context_->GetOutputShape(index), context_->GetOutputDesc(index));
        }
        return text;
    }

    std::string GetTilingDataDebugStr() const {
        auto* data = context_->GetRawTilingData();
        const auto* words = static_cast<const int32_t*>(data->GetData());
        std::string text;
        for (size_t index = 0; index < data->GetDataSize() / 4; ++index) text += std::to_string(words[index]) + ", ";
        return text;
    }

    gert::TilingContext* context_;
    std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
    uint32_t blockDim_ = 0;
    uint64_t workspaceSize_ = 0, tilingKey_ = 0;
    AiCoreParams aicoreParams_;
};

}  // namespace Ops::Base
