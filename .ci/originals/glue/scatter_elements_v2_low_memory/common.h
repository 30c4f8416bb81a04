// Our stand-in for a header that the source includes. So a mean's rounding is checked against this, not upstream's.
#pragma once
#include <type_traits>

namespace ScatterElementsV2NS {
enum : uint64_t {
    SCATTER_MODE_ADD = 2,
    SCATTER_MODE_MUL,
    SCATTER_MODE_MIN,
    SCATTER_MODE_MAX,
    SCATTER_MODE_MEAN,
    SCATTER_MODE_REDUCTION_BEGIN = SCATTER_MODE_ADD,
    SCATTER_MODE_REDUCTION_END = SCATTER_MODE_MEAN,
};

template <typename T>
T MeanDivideValue(T total, int count) {
    if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
        return total / count - (total % count < 0);  // towards minus infinity
    } else {
        return total / static_cast<T>(count);
    }
}
}  // namespace ScatterElementsV2NS
