// The log and check macros of ops-nn's error_util.h and ops-transformer's err/ops_err.h.
#pragma once

#include "../log_text.h"

#define OPS_REPORT_VECTOR_INNER_ERR OP_LOGE
#define OPS_REPORT_CUBE_INNER_ERR OP_LOGE
#define CUBE_INNER_ERR_REPORT OP_LOGE
#define VECTOR_INNER_ERR_REPORT_TILIING OP_LOGE
#define OPS_LOG_D OP_LOGD
#define OPS_LOG_I OP_LOGI
#define OPS_LOG_W OP_LOGW
#define OPS_LOG_E OP_LOGE

#define OP_TILING_CHECK OP_CHECK_IF
#define OPS_CHECK_NULL_WITH_CONTEXT OP_CHECK_NULL_WITH_CONTEXT
#define OPS_ERR_IF(condition, log, leave) OP_CHECK_IF(condition, log, leave);
#define OP_LOGE_IF(condition, result, ...) OP_CHECK_IF(condition, OP_LOGE(__VA_ARGS__), return result)
#define OP_LOGI_IF_RETURN(condition, result, ...) OP_CHECK_IF(condition, OP_LOGI(__VA_ARGS__), return result)
#define OP_LOGW_IF(condition, ...) OP_CHECK_IF(condition, OP_LOGW(__VA_ARGS__), (void)0)
