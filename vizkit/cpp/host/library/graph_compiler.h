// Hooks that a host registers for the graph compiler, beside its tiler. They must compile, and are never called.
#pragma once

#include "refused.h"

#define ATTRIBUTED_DEPRECATED(replacement)
#define FMK_FUNC_HOST_VISIBILITY
#define FMK_FUNC_DEV_VISIBILITY
#define ASCENDC_ASSERT(condition, behaviour)

namespace gert {

struct OpCheckContext : ExtendedKernelContext {
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(OpCheckContext, Result, Name)
    VIZKIT_METHOD(const StorageShape*, GetInputShape) VIZKIT_METHOD(const StorageShape*, GetOutputShape)
    VIZKIT_METHOD(bool, IsConstInput)
#undef VIZKIT_METHOD
};

struct InferFormatContext : InferShapeContext {
#define VIZKIT_METHOD(Name) VIZKIT_REFUSED_METHOD(InferFormatContext, StorageFormat*, Name)
    VIZKIT_METHOD(GetInputFormat) VIZKIT_METHOD(GetRequiredInputFormat) VIZKIT_METHOD(GetOptionalInputFormat)
    VIZKIT_METHOD(GetDynamicInputFormat) VIZKIT_METHOD(GetOutputFormat) VIZKIT_METHOD(GetRequiredOutputFormat)
    VIZKIT_METHOD(GetDynamicOutputFormat)
#undef VIZKIT_METHOD
};

enum class ExecuteMode { kStaticOffloadExecute, kDynamicExecute, kEnd };
enum class SyncResType { SYNC_RES_EVENT, SYNC_RES_NOTIFY, END };
struct StreamInfo {
    ge::AscendString name, reuse_key;
    std::vector<int64_t> depend_value_input_indices;
    bool required = true, is_valid = false;
    int64_t stream_id = -1;
};
struct SyncResInfo {
    SyncResType type;
    ge::AscendString name, reuse_key;
    bool required = true, is_valid = false;
    int32_t sync_res_id = -1;
};

struct ExeResGenerationContext : OpCheckContext {
#define VIZKIT_METHOD(Result, Name) VIZKIT_REFUSED_METHOD(ExeResGenerationContext, Result, Name)
    VIZKIT_METHOD(ExecuteMode, GetExecuteMode) VIZKIT_METHOD(int64_t, GetStreamId) VIZKIT_METHOD(int64_t, GetOpId)
    VIZKIT_METHOD(std::vector<StreamInfo>, GetAttachedStreamInfos) VIZKIT_METHOD(ge::Status, SetAttachedStreamInfos)
    VIZKIT_METHOD(std::vector<SyncResInfo>, GetSyncResInfos) VIZKIT_METHOD(ge::Status, SetSyncResInfos)
    VIZKIT_METHOD(std::vector<int64_t>, GetWorkspaceBytes) VIZKIT_METHOD(void, SetWorkspaceBytes)
    VIZKIT_METHOD(bool, GetStrAttrVal) VIZKIT_METHOD(bool, SetStrAttrVal) VIZKIT_METHOD(ge::Status, SetListStr)
    VIZKIT_METHOD(bool, GetIntAttrVal) VIZKIT_METHOD(bool, SetIntAttrVal)
#undef VIZKIT_METHOD
};

}  // namespace gert

namespace vizkit::host {

struct UnusedRegistration {
    VIZKIT_IGNORED_SETTING(Tiling)
    VIZKIT_IGNORED_SETTING(CalcOpParam)
    VIZKIT_IGNORED_SETTING(GenerateTask)
    VIZKIT_IGNORED_SETTING(CheckSupport)
    VIZKIT_IGNORED_SETTING(OpSelectFormat)
    VIZKIT_IGNORED_SETTING(GetOpSupportInfo)
    VIZKIT_IGNORED_SETTING(GetOpSpecificInfo)
};

}  // namespace vizkit::host

#define IMPL_OP_CT(Type) static auto VIZKIT_UNIQUE(vizkit_unused_) = ::vizkit::host::UnusedRegistration()
// The same tiler again, for a graph that runs it on the device.
#define DEVICE_IMPL_OP_OPTILING(Type) IMPL_OP_CT(Type)
