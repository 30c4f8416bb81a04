// opbase's log/log.h, apart from its macros: the text of a shape, a dtype or an operator's name.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#define likely(condition) (condition)
#define unlikely(condition) (condition)
#ifndef OP_SUBMOD_NAME
#define OP_SUBMOD_NAME "OPS_BASE"
#endif

constexpr int32_t OP_MODULE_ID = 63;

namespace Ops::Base {

inline uint64_t GetTid() { return syscall(SYS_gettid); }

inline const char* GetSafeStr(const char* text) { return text; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

inline const std::string& GetOpInfo(const std::string& name) { return name; }
inline const char* GetOpInfo(const char* name) { return name ? name : "nil"; }
template <typename Context>
auto GetOpInfo(const Context& context) -> decltype(context->GetNodeType(), std::string()) {
    if (context == nullptr) return "nil:nil";
    return std::string(GetOpInfo(context->GetNodeType())) + ":" + GetOpInfo(context->GetNodeName());
}

inline std::string ToString(ge::DataType dtype) { return ge::TypeUtils::DataTypeToSerialString(dtype); }
inline std::string ToString(ge::Format format) { return ge::TypeUtils::FormatToSerialString(format); }
inline std::string ToString(const gert::Shape& shape) { return vizkit::host::shape_text(shape); }
inline std::string ToString(const std::vector<const gert::Shape*>& shapes) { return vizkit::host::shapes_text(shapes); }

}  // namespace Ops::Base
