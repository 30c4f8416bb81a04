// opbase's questions about the chip. The fixed answers are the same on every chip there too.
#pragma once

#include "log_text.h"

namespace Ops::Base {

#define VIZKIT_ASK_PLATFORM(Name, question)                                                   \
    template <typename Context>                                                               \
    uint32_t Name(const Context* context) {                                                   \
        if (context == nullptr || context->GetPlatformInfo() == nullptr) {                    \
            vizkit::host::library_error(#Name " was given no context, or one with no chip."); \
            return 0;                                                                         \
        }                                                                                     \
        platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());               \
        uint64_t answer = 0;                                                                  \
        question;                                                                             \
        return answer;                                                                        \
    }
VIZKIT_ASK_PLATFORM(GetAivCoreNum, answer = platform.GetCoreNumAiv())
VIZKIT_ASK_PLATFORM(GetAicCoreNum, answer = platform.GetCoreNumAic())
VIZKIT_ASK_PLATFORM(GetUbSize, platform.GetCoreMemSize(platform_ascendc::CoreMemType::UB, answer))
VIZKIT_ASK_PLATFORM(GetWorkspaceSize, answer = platform.GetLibApiWorkSpaceSize())
#undef VIZKIT_ASK_PLATFORM

#define VIZKIT_FIXED(Name, answer) \
    template <typename Context>    \
    uint32_t Name(const Context*) { return answer; }
VIZKIT_FIXED(GetUbBlockSize, 32)
VIZKIT_FIXED(GetVRegSize, 256)
VIZKIT_FIXED(GetCacheLineSize, 256)
VIZKIT_FIXED(GetSectorCacheLineSize, 128)
VIZKIT_FIXED(GetNddmaDcacheSize, 8 * 1024)
VIZKIT_FIXED(GetSimtMaxThreadNum, 2048)
VIZKIT_FIXED(GetSimtMaxDCacheSize, 128 * 1024)
#undef VIZKIT_FIXED

}  // namespace Ops::Base
