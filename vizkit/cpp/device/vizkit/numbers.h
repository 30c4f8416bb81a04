// half and bfloat16_t for scalar code: stored in 16 bits, computed as float, rounded to nearest even.
#pragma once

namespace vizkit {

template <int Mantissa>
struct Float16 {
    static constexpr int bias = (1 << (14 - Mantissa)) - 1;
    static constexpr uint16_t infinity = 0x7FFF >> Mantissa << Mantissa;
    uint16_t bits;

    Float16() = default;
    template <typename T, typename = std::enable_if_t<std::is_convertible_v<T, float>>>
    constexpr Float16(const T& value) : bits(encode(static_cast<double>(+value))) {}

    constexpr operator float() const {
        if (Mantissa == 7) return __builtin_bit_cast(float, uint32_t(bits) << 16);  // which keeps a NaN's bits too
        const int exponent = (bits & 0x7FFF) >> Mantissa, fraction = bits & ((1 << Mantissa) - 1);
        double size = fraction ? NAN : INFINITY;
        if ((bits & infinity) != infinity) {
            size = (fraction + (exponent ? 1 << Mantissa : 0)) * power((exponent ? exponent : 1) - bias - Mantissa);
        }
        return bits >> 15 ? -size : size;
    }
    constexpr Float16& operator+=(float other) { return *this = *this + other; }
    constexpr Float16& operator-=(float other) { return *this = *this - other; }
    constexpr Float16& operator*=(float other) { return *this = *this * other; }
    constexpr Float16& operator/=(float other) { return *this = *this / other; }

private:
    static constexpr double power(int exponent) { return __builtin_bit_cast(double, uint64_t(exponent + 1023) << 52); }

    static constexpr uint16_t encode(double value) {
        const uint64_t wide = __builtin_bit_cast(uint64_t, value);
        const int sign = wide >> 63 << 15, own = int(wide >> 52 & 0x7FF) - 1023;
        if (value != value) return sign | infinity | 1 << (Mantissa - 1);
        if (own > bias) return sign | infinity;
        const int exponent = own < 1 - bias ? 1 - bias : own;
        const double steps = (sign ? -value : value) * power(Mantissa - exponent);
        const int whole = int(steps), up = steps - whole > 0.5 || (steps - whole == 0.5 && whole % 2);
        return sign | (((exponent + bias - 1) << Mantissa) + whole + up);  // a carry moves into the exponent
    }
};

}  // namespace vizkit

using half = vizkit::Float16<10>;
using bfloat16_t = vizkit::Float16<7>;
using float16_t = half;
#define __bf16 bfloat16_t  // newer host compilers have it as a keyword, so it cannot be an alias
using float32_t = float;
