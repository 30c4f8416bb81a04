// opbase's fp16_t. It is not IEEE's half: what is too large, an infinity or a NaN becomes 65,504 with its sign, and
// the bits of an infinity read as 65,536. Conversions round to nearest even, those to integers too.
#pragma once

namespace Ops::Base {

struct tagFp16 {
    uint16_t val = 0;

    tagFp16() = default;
    tagFp16(const uint16_t& bits) : val(bits) {}
    template <typename T>
    tagFp16(const T& value) { *this = value; }

    template <typename T, typename = std::enable_if_t<std::is_arithmetic_v<T>>>
    tagFp16& operator=(const T& value) {
        val = encode(value);
        if constexpr (std::is_same_v<T, uint16_t>) {
            if (value >= 65520) val = 0x7C00;  // the one conversion that does not saturate
        } else if constexpr (std::is_same_v<T, int32_t>) {
            if (value == INT32_MIN) val = 0;
        }
        return *this;
    }

    operator double() const {
        const int exponent = val >> 10 & 31, fraction = val & 1023;
        const double size = exponent ? std::ldexp(1024 + fraction, exponent - 25) : std::ldexp(fraction, -24);
        return val >> 15 ? -size : size;
    }
    operator float() const { return double(*this); }
    operator int8_t() const { return rounded<int8_t>(); }
    operator int16_t() const { return rounded<int16_t>(); }
    operator int32_t() const { return rounded<int32_t>(); }
    operator uint8_t() const { return is_finite() ? rounded<uint8_t>() : UINT8_MAX; }
    operator uint16_t() const { return is_finite() ? rounded<uint16_t>() : UINT16_MAX; }
    operator uint32_t() const { return rounded<uint32_t>(); }
    double toDouble() const { return *this; }
    float toFloat() const { return *this; }
    int8_t toInt8() const { return *this; }
    int16_t toInt16() const { return *this; }
    int32_t toInt32() const { return *this; }
    uint8_t toUInt8() const { return *this; }
    uint16_t toUInt16() const { return *this; }
    uint32_t toUInt32() const { return *this; }
    int IsInf() const { return (val == 0x7C00) - (val == 0xFC00); }

#define VIZKIT_ARITHMETIC(sign)                                                                   \
    tagFp16 operator sign(const tagFp16 other) const { return toDouble() sign other.toDouble(); } \
    tagFp16 operator sign##=(const tagFp16 other) { return *this = *this sign other; }
    VIZKIT_ARITHMETIC(+) VIZKIT_ARITHMETIC(-) VIZKIT_ARITHMETIC(*)
#undef VIZKIT_ARITHMETIC
    tagFp16 operator/(const tagFp16 other) const {
        if (other.toDouble() == 0) return uint16_t(((val ^ other.val) & 0x8000) | 0x7BFF);
        return toDouble() == 0 ? 0.0 : toDouble() / other.toDouble();
    }
    tagFp16 operator/=(const tagFp16 other) { return *this = *this / other; }

#define VIZKIT_COMPARISON(sign) \
    bool operator sign(const tagFp16& other) const { return toDouble() sign other.toDouble(); }
    VIZKIT_COMPARISON(==) VIZKIT_COMPARISON(!=) VIZKIT_COMPARISON(<) VIZKIT_COMPARISON(<=)
    VIZKIT_COMPARISON(>) VIZKIT_COMPARISON(>=)
#undef VIZKIT_COMPARISON

private:
    bool is_finite() const { return (val & 0x7C00) != 0x7C00; }

    template <typename Integer>
    Integer rounded() const {
        using Limits = std::numeric_limits<Integer>;
        if (!is_finite()) return val >> 15 ? Limits::min() : Limits::max();
        return std::clamp<double>(std::nearbyint(toDouble()), Limits::min(), Limits::max());
    }

    static uint16_t encode(double value) {
        const int sign = std::signbit(value) << 15;
        const double size = std::abs(value);
        if (!(size < 65504)) return sign | 0x7BFF;
        const int exponent = std::max(std::ilogb(size), -14);
        const int steps = std::nearbyint(std::ldexp(size, 10 - exponent));
        return sign | ((exponent + 14) * 1024 + steps);  // a carry moves into the exponent
    }
};

using fp16_t = tagFp16;

}  // namespace Ops::Base
