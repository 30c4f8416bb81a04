// Type traits, limits and arithmetic on sizes. Unlike their neighbours, these do all that the library's do.
#pragma once

namespace AscendC::Std {

using std::add_const, std::add_const_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t;
using std::add_pointer, std::add_pointer_t;
using std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::decay, std::decay_t;
using std::remove_const, std::remove_const_t;
using std::remove_cv, std::remove_cv_t;
using std::remove_pointer, std::remove_pointer_t;
using std::remove_reference, std::remove_reference_t;
using std::remove_volatile, std::remove_volatile_t;
using std::is_array, std::is_array_v;
using std::is_base_of, std::is_base_of_v;
using std::is_class, std::is_class_v;
using std::is_const, std::is_const_v;
using std::is_convertible, std::is_convertible_v;
using std::is_function, std::is_function_v;
using std::is_pointer, std::is_pointer_v;
using std::is_reference, std::is_reference_v;
using std::is_union, std::is_union_v;
using std::is_void, std::is_void_v;
using std::bool_constant, std::integral_constant;
using std::index_sequence, std::make_index_sequence;
using std::declval;
using std::forward;
using std::move;
using std::abs;
using std::sqrt;
template <typename...> constexpr bool always_false_v = false;
template <size_t value> using Int = std::integral_constant<size_t, value>;
template <typename T, typename U> using IsSame = std::is_same<T, U>;
template <typename T> using remove_cvref = std::remove_cv<std::remove_reference_t<T>>;
template <typename T> using remove_cvref_t = typename remove_cvref<T>::type;
template <typename T, typename... Others> constexpr bool is_one_of_v = (std::is_same_v<T, Others> || ...);
template <typename T, typename... Others> using is_one_of = std::bool_constant<is_one_of_v<T, Others...>>;
template <typename T, typename U> constexpr auto divide(const T& left, const U& right) { return left / right; }
template <typename T, typename U>
constexpr auto ceil_division(const T& left, const U& right) { return (left + right - 1) / right; }
template <typename T, typename U>
constexpr auto ceil_align(const T& left, const U& right) { return ceil_division(left, right) * right; }

// <tuple> would slow every build.
template <typename... Members> struct tuple {};
template <typename First, typename... Others>
struct tuple<First, Others...> {
    First first{};
    tuple<Others...> others;
    constexpr tuple() = default;
    constexpr tuple(const First& first, const Others&... others) : first(first), others{others...} {}
};
template <typename T> constexpr bool is_tuple_v = false;
template <typename... Members> constexpr bool is_tuple_v<tuple<Members...>> = true;
template <typename T> using is_tuple = std::bool_constant<is_tuple_v<T>>;
template <typename T> struct tuple_size;
template <typename... Members> struct tuple_size<tuple<Members...>> : Int<sizeof...(Members)> {};
template <typename T> constexpr size_t tuple_size_v = tuple_size<std::remove_cv_t<T>>::value;
template <size_t at, typename T> struct tuple_element : tuple_element<at - 1, decltype(T::others)> {};
template <typename T> struct tuple_element<0, T> { using type = decltype(T::first); };
template <typename... Members> constexpr tuple<Members...> make_tuple(Members... members) { return {members...}; }
template <size_t at, typename T>
constexpr auto& get(T&& members) {
    if constexpr (at == 0) return members.first;
    else return get<at - 1>(members.others);
}

}  // namespace AscendC::Std

namespace AscendC {

using TrueType = std::true_type;
using FalseType = std::false_type;
using trueType = std::true_type;
using falseType = std::false_type;
template <typename T, typename U> constexpr bool IsSameTypeV = std::is_same_v<T, U>;
template <typename T, typename... Others> constexpr bool IsTypeOneOfV = (std::is_same_v<T, Others> || ...);
template <typename T, int... sizes> constexpr bool SupportBytes() { return ((sizeof(T) == sizes) || ...); }
template <typename... Members> struct Tuple {};
template <typename T> struct GetDstType { using Type = T; };
template <typename T>
struct SizeOfBits { static constexpr uint32_t value = std::is_same_v<T, int4b_t> ? 4 : 8 * sizeof(T); };

constexpr uint32_t GetVecLen() { return __NPU_ARCH__ == 3510 ? VECTOR_REG_WIDTH : 0; }
constexpr uint32_t GetUBSizeInBytes() { return __NPU_ARCH__ == 3510 ? TOTAL_UB_SIZE : 0; }
template <typename T> constexpr int32_t GetC0Size() { return sizeof(T) == 4 ? 8 : sizeof(T) == 1 ? 32 : 16; }
template <typename T> constexpr T AlignDown(T value, T multiple) { return multiple ? value / multiple * multiple : 0; }
template <typename T> constexpr T Align(T value, T multiple) { return AlignDown<T>(value + multiple - 1, multiple); }
constexpr uint16_t CeilDiv(uint16_t dividend, uint16_t divisor) { return (dividend + divisor - 1) / divisor; }
constexpr uint16_t CeilAlign(uint16_t value, uint16_t multiple) { return CeilDiv(value, multiple) * multiple; }
template <typename T> constexpr T CeilAlign(T value, T multiple) { return (value + multiple - 1) / multiple * multiple; }
template <typename T, typename U = uint64_t>
U GetScalarBitcodeValue(T value) {
    U bits{};
    std::memcpy(static_cast<void*>(&bits), &value, sizeof(T) < sizeof(U) ? sizeof(T) : sizeof(U));
    return bits;
}
inline void Barrier() {}  // only for the compiler

template <typename T>
struct NumericLimits {
    static constexpr T Max() { return of(std::numeric_limits<Wide>::max(), 0x7BFF, 0x7F7F); }
    static constexpr T Lowest() { return of(std::numeric_limits<Wide>::lowest(), 0xFBFF, 0xFF7F); }
    static constexpr T Min() { return of(std::numeric_limits<Wide>::min(), 0x0400, 0x0080); }
    static constexpr T Infinity() { return of(__builtin_inff(), 0x7C00, 0x7F80); }
    static constexpr T NegativeInfinity() { return of(-__builtin_inff(), 0xFC00, 0xFF80); }
    static constexpr T QuietNaN() { return of(__builtin_nanf(""), 0x7E00, 0x7FC0); }
    static constexpr T SignalingNaN() { return of(__builtin_nansf(""), 0x7D00, 0x7FA0); }
    static constexpr T DeNormMin() { return of(std::numeric_limits<Wide>::denorm_min(), 1, 1); }

private:
    using Wide = std::conditional_t<std::is_integral_v<T>, T, float>;
    static constexpr T of(Wide value, uint16_t halfBits, uint16_t bfloatBits) {
        if constexpr (std::is_arithmetic_v<T>) return value;
        else return __builtin_bit_cast(T, std::is_same_v<T, half> ? halfBits : bfloatBits);
    }
};

}  // namespace AscendC
