// opbase's host-side rounding of sizes. Unlike the kernel's, a division by zero gives the dividend, and an alignment
// to zero gives zero. Both arguments must have one type, which decides whose CeilDiv a call reaches.
#pragma once

namespace Ops::Base {

// Rounds towards zero, despite its name.
template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T dividend, T divisor) {
    if (divisor == 0) return dividend;
    return dividend / divisor;
}

template <typename T>
std::enable_if_t<std::is_arithmetic_v<T>, T> CeilDiv(T dividend, T divisor) {
    if (divisor == 0) return dividend;
    const bool is_positive = (dividend < 0) == (divisor < 0);
    return dividend / divisor + (is_positive && dividend % divisor != 0);
}

template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T multiple) {
    if (multiple == 0) return 0;
    return value / multiple * multiple;
}

// Gives the type's largest value, aligned or not, in place of an overflow.
template <typename T>
std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T multiple) {
    if (multiple == 0) return 0;
    constexpr T largest = std::numeric_limits<T>::max();
    const T count = Ops::Base::CeilDiv(value, multiple);
    return count > largest / multiple ? largest : T(count * multiple);
}

// An infinity equals any number of its own sign, as it does in opbase.
template <typename T>
std::enable_if_t<std::is_floating_point_v<T>, bool> IsFloatEqual(T left, T right) {
    if (std::isnan(left) || std::isnan(right)) return false;
    if (std::isinf(left) || std::isinf(right)) return std::signbit(left) == std::signbit(right);
    return std::abs(left - right) <= std::numeric_limits<T>::epsilon();
}

inline uint64_t LastPow2(uint64_t value) { return uint64_t(1) << (63 - __builtin_clzll(value | 1)); }

// MurmurHash3, except that opbase takes the odd bytes from the start of the data rather than from its end.
inline uint32_t MurmurHash(const void* data, uint32_t bytes, uint32_t seed = 271828) {
    const auto rotated = [](uint32_t word, int bits) { return word << bits | word >> (32 - bits); };
    const auto scrambled = [&](uint32_t offset, uint32_t count) {
        uint32_t word = 0;
        std::memcpy(&word, static_cast<const char*>(data) + offset, count);
        return rotated(word * 0xcc9e2d51, 15) * 0x1b873593;
    };
    uint32_t hash = seed;
    for (uint32_t word = 0; word < bytes / 4; ++word) {
        hash = rotated(hash ^ scrambled(word * 4, 4), 13) * 5 + 0xe6546b64;
    }
    hash ^= scrambled(0, bytes % 4) ^ bytes;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    return hash ^ hash >> 16;
}

struct SplitResult {
    int32_t splitCount = 0;
    int64_t splitFactor = 0, splitTailFactor = 0;
};

inline bool SplitIntoEqualByParts(int64_t length, int32_t parts, SplitResult& split) {
    if (length <= 0 || parts <= 0) return false;
    const int64_t each = CeilDiv<int64_t>(length, parts);
    split = {int32_t(CeilDiv(length, each)), each, (length - 1) % each + 1};
    return true;
}

// A single part counts as the tail, so its splitFactor is zero.
inline bool SplitIntoEqualByFactor(int64_t length, int32_t factor, SplitResult& split) {
    if (length <= 0 || factor <= 0) return false;
    const int32_t count = CeilDiv<int64_t>(length, factor);
    split = {count, count == 1 ? 0 : factor, (length - 1) % factor + 1};
    return true;
}

}  // namespace Ops::Base
