// The rest of slog and alog, for projects with log macros of their own, such as vllm-ascend.
#pragma once

#define DLOG_NULL 4
#define DLOG_EVENT 16
#define DLOG_TYPE_DEBUG 0
#define DLOG_TYPE_SECURITY 1
#define DLOG_TYPE_RUN 2
#define MSG_LENGTH 1024
#define DEBUG_LOG_MASK 0x00010000
#define RUN_LOG_MASK 0x01000000

#ifndef OP
enum { OP = 63 };
#endif
#define LOG_TYPES_H_  // vllm-ascend defines OP itself unless it finds this

// A project's build files define these two.
#ifndef OPS_UTILS_LOG_SUB_MOD_NAME
#define OPS_UTILS_LOG_SUB_MOD_NAME "OP_TILING"
#endif
#ifndef OPS_UTILS_LOG_PACKAGE_TYPE
#define OPS_UTILS_LOG_PACKAGE_TYPE ""
#endif

#define AlogCheckDebugLevel(module, level) CheckLogLevel(module, level)
#define AlogRecord(module, type, level, ...) DlogRecord(module, level, __VA_ARGS__)
#define DlogSub(module, part, level, ...) VIZKIT_LOG(level, "", __VA_ARGS__)
#define dlog_debug(module, ...) VIZKIT_LOG(DLOG_DEBUG, "", __VA_ARGS__)
#define dlog_info(module, ...) VIZKIT_LOG(DLOG_INFO, "", __VA_ARGS__)
#define dlog_warn(module, ...) VIZKIT_LOG(DLOG_WARN, "", __VA_ARGS__)
#define dlog_error(module, ...) VIZKIT_LOG(DLOG_ERROR, "", __VA_ARGS__)
