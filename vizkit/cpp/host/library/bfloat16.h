// opbase's bfloat16: rounded to nearest even, computed as float, but equal only when the bits are.
#pragma once

#include <complex>

namespace Ops::Base {

using complex64 = std::complex<float>;
using complex128 = std::complex<double>;

struct bfloat16 {
    struct from_bits_t {};
    static constexpr from_bits_t from_bits() { return {}; }
    static constexpr uint16_t NAN_VALUE = 0x7FC0;
    uint16_t value = 0;

    bfloat16() = default;
    constexpr bfloat16(uint16_t bits, from_bits_t) : value(bits) {}
    template <typename T>
    bfloat16(const T& number) : bfloat16(round_to_bfloat16(static_cast<float>(number))) {}
    template <typename T>
    bfloat16(const std::complex<T>& number) : bfloat16(number.real()) {}

    static bfloat16 round_to_bfloat16(float number) {
        if (std::isnan(number)) return {NAN_VALUE, from_bits()};
        const uint32_t bits = __builtin_bit_cast(uint32_t, number);
        return {uint16_t((bits + 0x7FFF + (bits >> 16 & 1)) >> 16), from_bits()};
    }

    operator float() const { return __builtin_bit_cast(float, uint32_t(value) << 16); }
    operator bool() const { return std::abs(float(*this)) >= std::numeric_limits<float>::epsilon(); }
#define VIZKIT_CONVERSION(Type) \
    operator Type() const { return static_cast<Type>(float(*this)); }
    VIZKIT_CONVERSION(double) VIZKIT_CONVERSION(complex64) VIZKIT_CONVERSION(complex128) VIZKIT_CONVERSION(char)
    VIZKIT_CONVERSION(int8_t) VIZKIT_CONVERSION(int16_t) VIZKIT_CONVERSION(int32_t) VIZKIT_CONVERSION(long)
    VIZKIT_CONVERSION(uint8_t) VIZKIT_CONVERSION(uint16_t) VIZKIT_CONVERSION(uint32_t) VIZKIT_CONVERSION(unsigned long)
    VIZKIT_CONVERSION(long long) VIZKIT_CONVERSION(unsigned long long)
#undef VIZKIT_CONVERSION

    bool IsZero() const { return (value & 0x7FFF) == 0; }
    static constexpr bfloat16 epsilon() { return {0x3C00, from_bits()}; }
    static constexpr bfloat16 highest() { return {0x7F7F, from_bits()}; }
    static constexpr bfloat16 lowest() { return {0xFF7F, from_bits()}; }
    static constexpr bfloat16 min_positive_normal() { return {0x0080, from_bits()}; }
};

#define VIZKIT_ARITHMETIC(sign)                                                                            \
    inline bfloat16 operator sign(bfloat16 left, bfloat16 right) { return float(left) sign float(right); } \
    inline bfloat16& operator sign##=(bfloat16& left, bfloat16 right) { return left = left sign right; }
VIZKIT_ARITHMETIC(+) VIZKIT_ARITHMETIC(-) VIZKIT_ARITHMETIC(*) VIZKIT_ARITHMETIC(/)
#undef VIZKIT_ARITHMETIC
inline bfloat16 operator+(bfloat16 left, int right) { return float(left) + right; }
inline bfloat16 operator+(int left, bfloat16 right) { return left + float(right); }
inline bfloat16 operator-(bfloat16 number) { return {uint16_t(number.value ^ 0x8000), bfloat16::from_bits()}; }
inline bfloat16 operator++(bfloat16& number) { return number += bfloat16(1); }
inline bfloat16 operator--(bfloat16& number) { return number -= bfloat16(1); }
inline bfloat16 operator++(bfloat16& number, int) { return std::exchange(number, number + bfloat16(1)); }
inline bfloat16 operator--(bfloat16& number, int) { return std::exchange(number, number - bfloat16(1)); }

inline bool operator==(bfloat16 left, bfloat16 right) { return left.value == right.value; }
inline bool operator!=(bfloat16 left, bfloat16 right) { return left.value != right.value; }
inline bool operator<=(bfloat16 left, bfloat16 right) { return float(left) <= float(right); }
inline bool operator>=(bfloat16 left, bfloat16 right) { return float(left) >= float(right); }
template <typename T>
bool operator<(T left, bfloat16 right) { return float(left) < float(right); }
template <typename T>
bool operator>(T left, bfloat16 right) { return float(left) > float(right); }
inline std::ostream& operator<<(std::ostream& stream, const bfloat16& number) { return stream << float(number); }

}  // namespace Ops::Base

namespace std {

using Ops::Base::bfloat16;

#define VIZKIT_AS_FLOAT(Result, name) \
    inline Result name(const bfloat16& number) { return std::name(float(number)); }
VIZKIT_AS_FLOAT(bool, isinf) VIZKIT_AS_FLOAT(bool, isnan) VIZKIT_AS_FLOAT(bool, isfinite)
VIZKIT_AS_FLOAT(bfloat16, abs) VIZKIT_AS_FLOAT(bfloat16, floor) VIZKIT_AS_FLOAT(bfloat16, ceil)
VIZKIT_AS_FLOAT(bfloat16, exp) VIZKIT_AS_FLOAT(bfloat16, log) VIZKIT_AS_FLOAT(bfloat16, log10)
VIZKIT_AS_FLOAT(bfloat16, sqrt) VIZKIT_AS_FLOAT(bfloat16, sin) VIZKIT_AS_FLOAT(bfloat16, cos)
VIZKIT_AS_FLOAT(bfloat16, tan) VIZKIT_AS_FLOAT(bfloat16, tanh)
#undef VIZKIT_AS_FLOAT
inline bfloat16 pow(const bfloat16& base, const bfloat16& power) { return std::pow(float(base), float(power)); }

template <>
struct hash<bfloat16> {
    size_t operator()(const bfloat16& number) const { return hash<float>()(float(number)); }
};

template <>
struct numeric_limits<bfloat16> : numeric_limits<float> {
    static constexpr bool is_iec559 = false;
    static constexpr int digits = 8, digits10 = 2, max_digits10 = 4;
#define VIZKIT_LIMIT(name, bits) \
    static constexpr bfloat16 name() { return {bits, bfloat16::from_bits()}; }
    VIZKIT_LIMIT(min, 0x0080) VIZKIT_LIMIT(max, 0x7F7F) VIZKIT_LIMIT(lowest, 0xFF7F) VIZKIT_LIMIT(denorm_min, 0x0001)
    VIZKIT_LIMIT(epsilon, 0x3C00) VIZKIT_LIMIT(round_error, 0x3F00) VIZKIT_LIMIT(infinity, 0x7F80)
    VIZKIT_LIMIT(quiet_NaN, 0x7FC0) VIZKIT_LIMIT(signaling_NaN, 0x7F80)
#undef VIZKIT_LIMIT
};

}  // namespace std
