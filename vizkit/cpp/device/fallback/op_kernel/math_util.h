// The operator library's rounding of sizes, for a project that does not bring its own. None tests its divisor.
#pragma once

namespace Ops::Base {
template <typename T>
constexpr T FloorDiv(T dividend, T divisor) { return dividend / divisor; }
template <typename T>
constexpr T CeilDiv(T dividend, T divisor) {
    using Unsigned = std::conditional_t<sizeof(T) <= 2, uint32_t, uint64_t>;
    return (Unsigned(dividend) + Unsigned(divisor) - 1) / Unsigned(divisor);
}
template <typename T>
constexpr T FloorAlign(T value, T multiple) { return FloorDiv(value, multiple) * multiple; }
template <typename T>
constexpr T CeilAlign(T value, T multiple) { return CeilDiv(value, multiple) * multiple; }
}  // namespace Ops::Base
