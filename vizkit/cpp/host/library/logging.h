// The log and check macros, and the slog and error-manager calls on which projects build macros of their own.
// As on a device, a debug or info line is not even evaluated unless ASCEND_GLOBAL_LOG_LEVEL asks for it.
#pragma once

#define DLOG_DEBUG 0
#define DLOG_INFO 1
#define DLOG_WARN 2
#define DLOG_ERROR 3

extern "C" {
int32_t CheckLogLevel(int32_t module, int32_t level);
void DlogRecord(int32_t module, int32_t level, const char* format, ...);
}

namespace vizkit::host {

// A log macro's first argument: the operator's name, or its context.
struct LogSubject {
    const char* text = "";
    LogSubject(const char* name) : text(name) {}
    LogSubject(const std::string& name) : text(name.c_str()) {}
    LogSubject(const void*) {}
    LogSubject(std::nullptr_t) {}
};

bool is_logged(int level);
// With no format, the subject is the message: OP_LOGD("begin").
void log_about(int level, Place at, LogSubject subject, const char* format, ...);
// The error manager's copy of an error. It is dropped if the same line has just logged one.
void report_error(Place at, const char* format, ...);
void report_error(Place at, const char* code, const std::vector<const char*>& keys,
                  const std::vector<const char*>& values);
// An error found inside these headers, which has no line of the operator's.
void library_error(const char* format, ...);

std::string shape_text(const gert::Shape& shape);
std::string shapes_text(const std::vector<const gert::Shape*>& shapes);

}  // namespace vizkit::host

#define VIZKIT_LOG_PLACE (::vizkit::host::Place{__FILE__, __LINE__})
#define VIZKIT_LOG(level, subject, ...)                                                  \
    do {                                                                                 \
        if (::vizkit::host::is_logged(level)) {                                          \
            ::vizkit::host::log_about(level, VIZKIT_LOG_PLACE, subject, "" __VA_ARGS__); \
        }                                                                                \
    } while (0)

#define OP_LOGD(...) VIZKIT_LOG(DLOG_DEBUG, __VA_ARGS__)
#define OP_LOGI(...) VIZKIT_LOG(DLOG_INFO, __VA_ARGS__)
#define OP_LOGW(...) VIZKIT_LOG(DLOG_WARN, __VA_ARGS__)
#define OP_LOGE(...) VIZKIT_LOG(DLOG_ERROR, __VA_ARGS__)
#define D_OP_LOGD(...) VIZKIT_LOG(DLOG_DEBUG, __VA_ARGS__)
#define D_OP_LOGI(...) VIZKIT_LOG(DLOG_INFO, __VA_ARGS__)
#define D_OP_LOGW(...) VIZKIT_LOG(DLOG_WARN, __VA_ARGS__)
#define D_OP_LOGE(...) VIZKIT_LOG(DLOG_ERROR, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(...) VIZKIT_LOG(DLOG_ERROR, __VA_ARGS__)
#define OP_LOGE_LIBOPAPI_REPORT(...) VIZKIT_LOG(DLOG_ERROR, __VA_ARGS__)
#define OpLogSub(module, level, ...) VIZKIT_LOG(level, __VA_ARGS__)
#define OpLogErrSub(module, level, ...) VIZKIT_LOG(level, __VA_ARGS__)

#define REPORT_INNER_ERR_MSG(code, ...) ::vizkit::host::report_error(VIZKIT_LOG_PLACE, "" __VA_ARGS__)
#define REPORT_INNER_ERROR(code, ...) ::vizkit::host::report_error(VIZKIT_LOG_PLACE, "" __VA_ARGS__)
#define REPORT_CALL_ERROR(code, ...) ::vizkit::host::report_error(VIZKIT_LOG_PLACE, "" __VA_ARGS__)
#define REPORT_PREDEFINED_ERR_MSG(...) ::vizkit::host::report_error(VIZKIT_LOG_PLACE, __VA_ARGS__)

#define OP_CHECK_IF(condition, log, leave) \
    do {                                   \
        if (condition) {                   \
            log;                           \
            leave;                         \
        }                                  \
    } while (0)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer)                \
    do {                                                            \
        if ((pointer) == nullptr) {                                 \
            VIZKIT_LOG(DLOG_ERROR, "", "%s is nullptr.", #pointer); \
            return ge::GRAPH_FAILED;                                \
        }                                                           \
    } while (0)
