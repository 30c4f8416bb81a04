// The runtime of a file's own main. It keeps no state of the device: each call goes to cpp/programs/process.py.
#pragma once

#include <cxxabi.h>
#include <execinfo.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cstdlib>
#include <typeinfo>

#include "vizkit/acl_runtime.h"

namespace vizkit::program {

inline int socket;

// A message is a list of fields, each after its length. Its first field names the call.
struct Bytes {
    const void* start;
    size_t size;
};

template <typename Move, typename Byte>
void move_all(Move move, Byte* start, size_t size) {
    for (ssize_t moved; size; start += moved, size -= moved)
        if ((moved = move(socket, start, size)) <= 0) abort();
}

inline void put(Bytes field) {
    // The system would only refuse a bad address. Reading it makes a crash at the user's line.
    for (size_t at = 0; at < field.size; at += 4096) (void)static_cast<const volatile char*>(field.start)[at];
    if (field.size) (void)static_cast<const volatile char*>(field.start)[field.size - 1];
    move_all(::write, (const char*)&field.size, sizeof field.size);
    move_all(::write, (const char*)field.start, field.size);
}
inline void put(const char* text) { put(Bytes{text, strlen(text)}); }
inline void put(uint64_t number) { put(Bytes{&number, sizeof number}); }

template <typename... Fields>
void tell(const Fields&... fields) {
    fflush(nullptr);
    const uint64_t count = sizeof...(fields);
    move_all(::write, (const char*)&count, sizeof count);
    (put(fields), ...);
}

// It waits for the answer, and returns its length.
inline size_t hear(void* answer = nullptr) {
    size_t size;
    move_all(::read, (char*)&size, sizeof size);
    move_all(::read, (char*)answer, size);
    return size;
}

template <typename... Fields>
aclError ask(const Fields&... fields) {
    tell(fields...);
    return hear(), ACL_SUCCESS;
}

inline void report_signal(int number, siginfo_t* info, void*) {
    void* frames[64];
    const size_t depth = backtrace(frames, 64);
    const uint64_t count = 4;
    move_all(::write, (const char*)&count, sizeof count);
    put("signal"), put(uint64_t(number)), put(uint64_t(info->si_addr)), put(Bytes{frames, depth * sizeof(void*)});
    _exit(1);
}

__attribute__((constructor(101))) static void start() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    socket = atoi(getenv("VIZKIT_SOCKET"));
    setvbuf(stdout, nullptr, _IONBF, 0);  // so that a crash loses nothing
    void* frame;
    backtrace(&frame, 1);  // its first call loads a library, which a handler must not do
    static char stack[1 << 16];
    const stack_t spare{stack, 0, sizeof stack};
    sigaltstack(&spare, nullptr);
    struct sigaction action {};
    action.sa_sigaction = report_signal, action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
    const int numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGXCPU};
    for (int number : numbers) sigaction(number, &action, nullptr);
}

// A kernel's body is replaced by calls of these two, so the compiler picks the instance and converts the arguments.
template <typename T>
struct Type {};
template <auto value>
struct Value {};

template <typename Wrapped>
void template_argument() { ask("template_argument", abi::__cxa_demangle(typeid(Wrapped).name(), 0, 0, 0)); }

template <typename T>
void argument(const T& value) {
    if constexpr (std::is_pointer_v<T>) ask("pointer", uint64_t(value));
    else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) ask("integer", uint64_t(value), uint64_t(value < T()));
    else if constexpr (is_float<T>) ask("real", __builtin_bit_cast(uint64_t, double(value)));
    else ask("struct", Bytes{&value, sizeof value});
}

// What stood in <<<...>>> follows the call of the kernel.
template <typename... Others>
void launch(const char* file, uint64_t line, uint32_t blocks, const Others&...) {
    ask("launch", file, line, uint64_t(blocks));
}

inline bool is_on_device(const void* address) { return uint64_t(address) >> 44 == VIZKIT_DEVICE_START >> 44; }

inline aclError copy(const char* call, void* dst, size_t room, const void* src, size_t count, Site site) {
    const uint64_t line = site.line, to = uint64_t(dst), from = uint64_t(src);
    ask("begin", call, site.file, line, room, count);
    if (is_on_device(dst) && is_on_device(src)) return ask("move", to, from, count);
    if (is_on_device(dst)) return ask("write", to, from, Bytes{src, count});
    if (is_on_device(src)) {
        memset(dst, 0, count);  // as in put
        return tell("read", to, from, count), hear(dst), ACL_SUCCESS;
    }
    return memmove(dst, src, count), ACL_SUCCESS;
}

inline aclError fill(const char* call, void* dst, size_t room, int32_t value, size_t count, Site site) {
    ask("begin", call, site.file, uint64_t(site.line), room, count);
    if (is_on_device(dst)) return ask("fill", uint64_t(dst), uint64_t(uint8_t(value)), count);
    return memset(dst, value, count), ACL_SUCCESS;
}

// The answer lasts until the next question.
inline const char* platform_entry(const char* key) {
    static char text[256];
    tell("platform", key);
    return text[hear(text)] = 0, text;
}

}  // namespace vizkit::program

aclError aclrtMalloc(void** address, size_t size, aclrtMemMallocPolicy, vizkit::Site site) {
    if (!size) return ACL_ERROR_INVALID_PARAM;
    vizkit::program::tell("allocate", site.file, uint64_t(site.line), size);
    return vizkit::program::hear(address), ACL_SUCCESS;
}

aclError aclrtFree(void* address, vizkit::Site site) {
    if (!address) return ACL_ERROR_INVALID_PARAM;
    return vizkit::program::ask("free", site.file, uint64_t(site.line), uint64_t(address));
}

aclError aclrtMallocHost(void** address, size_t size) {
    const size_t words = (size + 63) / 64 * 8;
    uint64_t* memory = size ? static_cast<uint64_t*>(aligned_alloc(64, 8 * words)) : nullptr;
    if (!memory) return ACL_ERROR_INVALID_PARAM;
    for (size_t at = 0; at < words; ++at) memory[at] = VIZKIT_UNWRITTEN_WORD;
    return *address = memory, ACL_SUCCESS;
}

aclError aclrtFreeHost(void* address) { return free(address), ACL_SUCCESS; }

aclError aclrtMemcpy(void* dst, size_t room, const void* src, size_t count, aclrtMemcpyKind, vizkit::Site site) {
    return vizkit::program::copy("aclrtMemcpy", dst, room, src, count, site);
}

aclError aclrtMemcpyAsync(void* dst, size_t room, const void* src, size_t count, aclrtMemcpyKind, aclrtStream,
                          vizkit::Site site) {
    return vizkit::program::copy("aclrtMemcpyAsync", dst, room, src, count, site);
}

aclError aclrtMemset(void* dst, size_t room, int32_t value, size_t count, vizkit::Site site) {
    return vizkit::program::fill("aclrtMemset", dst, room, value, count, site);
}

aclError aclrtMemsetAsync(void* dst, size_t room, int32_t value, size_t count, aclrtStream, vizkit::Site site) {
    return vizkit::program::fill("aclrtMemsetAsync", dst, room, value, count, site);
}

aclError aclrtSynchronizeDevice() { return vizkit::program::ask("synchronize"); }

aclError aclrtGetDeviceInfo(uint32_t, aclrtDevAttr attribute, int64_t* value) {
    const bool vector = attribute == ACL_DEV_ATTR_VECTOR_CORE_NUM;
    *value = atoi(vizkit::program::platform_entry(vector ? "SoCInfo.vector_core_cnt" : "SoCInfo.ai_core_cnt"));
    return ACL_SUCCESS;
}

const char* aclrtGetSocName() { return strdup(vizkit::program::platform_entry("version.SoC_version")); }
