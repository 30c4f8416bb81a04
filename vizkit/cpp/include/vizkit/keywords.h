// The device compiler's keywords and build macros, for a host compiler.
#pragma once

#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

#define __global__
#define __aicore__
#define __vector__
#define __host_aicore__
#define __mix__(...)
#define __schedmode__(...)
#define __gm__
#define __ubuf__
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __sync_alias__
#define __forceinline__ inline
#define GM_ADDR uint8_t*

#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 220
#endif
#ifndef __NPU_ARCH__
#define __NPU_ARCH__ 2201
#endif
#define __DAV_C220_VEC__ 1

#define ASCEND_IS_AIV constexpr(true)
#define ASCEND_IS_AIC constexpr(false)
#define ASCEND_IS_NOT_AIV constexpr(false)
#define ASCEND_IS_NOT_AIC constexpr(true)
#define KERNEL_TASK_TYPE_DEFAULT(...)
#define KERNEL_TASK_TYPE(...)
#define likely(condition) (condition)
#define unlikely(condition) (condition)

// A failed assertion stops the block, as in the vendor's CPU build.
#define ASSERT(condition) ((condition) ? (void)0 : vizkit::fail(#condition))
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)
#define ascendc_assert(condition, ...) ASSERT(condition)
#define KERNEL_LOG(...)
#define PRINTF(...) AscendC::printf(__VA_ARGS__)

// The framework's numbers for dtypes, which ORIG_DTYPE_X is compared with.
#define DT_FLOAT 0
#define DT_FLOAT16 1
#define DT_INT8 2
#define DT_INT32 3
#define DT_UINT8 4
#define DT_INT16 6
#define DT_UINT16 7
#define DT_UINT32 8
#define DT_INT64 9
#define DT_UINT64 10
#define DT_DOUBLE 11
#define DT_BOOL 12
#define DT_BF16 27
#define DT_INT4 29

enum pipe_t { PIPE_S = 0, PIPE_V = 1, PIPE_MTE2 = 4, PIPE_MTE3 = 5, PIPE_ALL = 6 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum CoreType { AIC, AIV, MIX };
constexpr int g_coreType = AIV;
