// The operator library's facts about the core, for a project that does not bring its own.
#pragma once

namespace Ops::Base {
constexpr uint32_t GetUbBlockSize() { return AscendC::ONE_BLK_SIZE; }
constexpr uint32_t GetVRegSize() { return AscendC::ONE_REPEAT_BYTE_SIZE; }
}  // namespace Ops::Base
