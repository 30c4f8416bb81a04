// The calls of the host's runtime that a small program makes. program.h has their bodies.
// They are weak, so that a kernel's library, which has none of the bodies, still loads.
#pragma once

using aclError = int;
using aclrtStream = void*;
using aclrtContext = void*;
using aclrtEvent = void*;
constexpr aclError ACL_SUCCESS = 0, ACL_ERROR_NONE = 0, ACL_ERROR_INVALID_PARAM = 100000;
constexpr uint32_t ACL_EVENT_SYNC = 1;

enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST, ACL_MEMCPY_HOST_TO_DEVICE, ACL_MEMCPY_DEVICE_TO_HOST, ACL_MEMCPY_DEVICE_TO_DEVICE,
    ACL_MEMCPY_DEFAULT
};
enum aclrtMemMallocPolicy { ACL_MEM_MALLOC_HUGE_FIRST, ACL_MEM_MALLOC_HUGE_ONLY, ACL_MEM_MALLOC_NORMAL_ONLY };
enum aclrtRunMode { ACL_DEVICE, ACL_HOST };
enum aclrtDevAttr {
    ACL_DEV_ATTR_AICORE_CORE_NUM = 101, ACL_DEV_ATTR_CUBE_CORE_NUM = 102, ACL_DEV_ATTR_VECTOR_CORE_NUM = 201
};

#define VIZKIT_ACL __attribute__((weak)) aclError
VIZKIT_ACL aclrtMalloc(void** address, size_t size, aclrtMemMallocPolicy, VIZKIT_SITE);
VIZKIT_ACL aclrtFree(void* address, VIZKIT_SITE);
VIZKIT_ACL aclrtMallocHost(void** address, size_t size);
VIZKIT_ACL aclrtFreeHost(void* address);
VIZKIT_ACL aclrtMemcpy(void* dst, size_t room, const void* src, size_t count, aclrtMemcpyKind, VIZKIT_SITE);
VIZKIT_ACL aclrtMemcpyAsync(void* dst, size_t room, const void* src, size_t count, aclrtMemcpyKind, aclrtStream,
                            VIZKIT_SITE);
VIZKIT_ACL aclrtMemset(void* dst, size_t room, int32_t value, size_t count, VIZKIT_SITE);
VIZKIT_ACL aclrtMemsetAsync(void* dst, size_t room, int32_t value, size_t count, aclrtStream, VIZKIT_SITE);
VIZKIT_ACL aclrtSynchronizeDevice();
VIZKIT_ACL aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr, int64_t* value);
__attribute__((weak)) const char* aclrtGetSocName();
#undef VIZKIT_ACL

// There is one device, and its work is done in the order of the calls, so these have little to do.
inline aclError aclInit(const char*) { return ACL_SUCCESS; }
inline aclError aclFinalize() { return ACL_SUCCESS; }
inline aclError aclrtSetDevice(int32_t) { return ACL_SUCCESS; }
inline aclError aclrtResetDevice(int32_t) { return ACL_SUCCESS; }
inline aclError aclrtResetDeviceForce(int32_t) { return ACL_SUCCESS; }
inline aclError aclrtGetDevice(int32_t* device) { return *device = 0, ACL_SUCCESS; }
inline aclError aclrtGetDeviceCount(uint32_t* count) { return *count = 1, ACL_SUCCESS; }
inline aclError aclrtGetRunMode(aclrtRunMode* mode) { return *mode = ACL_HOST, ACL_SUCCESS; }
inline aclError aclrtCreateContext(aclrtContext* context, int32_t) { return *context = context, ACL_SUCCESS; }
inline aclError aclrtSetCurrentContext(aclrtContext) { return ACL_SUCCESS; }
inline aclError aclrtDestroyContext(aclrtContext) { return ACL_SUCCESS; }
inline aclError aclrtCreateStream(aclrtStream* stream) { return *stream = stream, ACL_SUCCESS; }
inline aclError aclrtSynchronizeStream(aclrtStream) { return aclrtSynchronizeDevice(); }
inline aclError aclrtSynchronizeStreamWithTimeout(aclrtStream, int32_t) { return aclrtSynchronizeDevice(); }
inline aclError aclrtDestroyStream(aclrtStream) { return aclrtSynchronizeDevice(); }
inline aclError aclrtCreateEvent(aclrtEvent* event) { return *event = event, ACL_SUCCESS; }
inline aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t) { return aclrtCreateEvent(event); }
inline aclError aclrtRecordEvent(aclrtEvent, aclrtStream) { return ACL_SUCCESS; }
inline aclError aclrtStreamWaitEvent(aclrtStream, aclrtEvent) { return ACL_SUCCESS; }
inline aclError aclrtSynchronizeEvent(aclrtEvent) { return aclrtSynchronizeDevice(); }
inline aclError aclrtDestroyEvent(aclrtEvent) { return ACL_SUCCESS; }
inline const char* aclGetRecentErrMsg() { return nullptr; }
inline uint16_t aclFloatToFloat16(float value) { return half(value).bits; }
