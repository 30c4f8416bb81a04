// The operator library's rounding of sizes, for a project that does not bring its own.
#pragma once

namespace Ops::Base {
template <typename T>
constexpr T FloorDiv(T dividend, T divisor) { return divisor ? dividend / divisor : dividend; }
template <typename T>
constexpr T CeilDiv(T dividend, T divisor) { return divisor ? (dividend + divisor - 1) / divisor : dividend; }
template <typename T>
constexpr T FloorAlign(T value, T multiple) { return FloorDiv(value, multiple) * multiple; }
template <typename T>
constexpr T CeilAlign(T value, T multiple) { return CeilDiv(value, multiple) * multiple; }
}  // namespace Ops::Base
