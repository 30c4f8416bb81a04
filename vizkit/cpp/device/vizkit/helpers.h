// The library's constants, type traits and scalar conveniences.
#pragma once

namespace AscendC {

constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8, B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
constexpr uint16_t ONE_BLK_SIZE = 32;
constexpr int32_t DEFAULT_C0_SIZE = 32, ONE_REPEAT_BYTE_SIZE = 256, MAX_REPEAT_TIMES = 255;
constexpr int32_t DEFAULT_BLK_NUM = 8, DEFAULT_BLK_STRIDE = 1, ONE_BYTE_BIT_SIZE = 8, NCHW_CONV_ADDR_LIST_SIZE = 16;
constexpr uint64_t MASK_PLACEHOLDER = 0, MASK_PLACEHOLDER_LIST[2] = {}, FULL_MASK = ~0ULL;

template <typename T, typename U>
using IsSameType = std::is_same<T, U>;
template <bool condition, typename T, typename U>
using Conditional = std::conditional<condition, T, U>;
template <typename T>
using PrimT = T;
template <typename T, typename... Others>
constexpr bool SupportType() { return (std::is_same_v<T, Others> || ...); }

// These work in 32 bits, and only CeilDivision tests its divisor.
constexpr uint32_t DivCeil(uint32_t dividend, uint32_t divisor) { return (dividend + divisor - 1) / divisor; }
constexpr int32_t CeilDivision(int32_t dividend, int32_t divisor) {
    return divisor ? (dividend + divisor - 1) / divisor : 0;
}
constexpr uint32_t ConstCeil(uint32_t dividend, uint32_t divisor) { return DivCeil(dividend, divisor); }
constexpr uint32_t Ceil(uint32_t dividend, uint32_t divisor) { return DivCeil(dividend, divisor); }
constexpr uint32_t AlignUp(uint32_t value, uint32_t multiple) { return DivCeil(value, multiple) * multiple; }

// Kernels pass these as template arguments, where the documented signature must match. An operand is deduced as a
// reference only when an address is taken, so plain calls still go to the forms that know their line.
#define VIZKIT_BY_POINTER(Name)                                                                                 \
    template <typename T, bool = true, typename Next, typename... Operands,                                    \
              typename = std::enable_if_t<(std::is_reference_v<Next> || ... || std::is_reference_v<Operands>)>> \
    void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, Next next, Operands... rest) {          \
        Name(dst, src, next, rest..., vizkit::Site::of_caller());                                               \
    }
VIZKIT_BY_POINTER(Exp) VIZKIT_BY_POINTER(Ln) VIZKIT_BY_POINTER(Abs) VIZKIT_BY_POINTER(Sqrt) VIZKIT_BY_POINTER(Rsqrt)
VIZKIT_BY_POINTER(Relu) VIZKIT_BY_POINTER(Reciprocal) VIZKIT_BY_POINTER(Add) VIZKIT_BY_POINTER(Sub) VIZKIT_BY_POINTER(Mul)
VIZKIT_BY_POINTER(Div) VIZKIT_BY_POINTER(Max) VIZKIT_BY_POINTER(Min) VIZKIT_BY_POINTER(Adds) VIZKIT_BY_POINTER(Muls)
VIZKIT_BY_POINTER(Maxs) VIZKIT_BY_POINTER(Mins)

// Hints that spare the device's compiler some scalar work.
struct TQueConfig {
    bool nd2nz = false, nz2nd = false, scmBlockGroup = false;
    uint32_t bufferLen = 0, bufferNumber = 0, consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false, enableLoopQueue = false;
};

struct AscendCUtils {
    template <typename T>
    static void SetMask(int32_t lanes, VIZKIT_SITE) { SetVectorMask<T>(lanes, site); }
    template <typename T>
    static void SetMask(uint64_t high, uint64_t low, VIZKIT_SITE) { SetVectorMask<T>(high, low, site); }
};

// These two read the table that vizkit/cpp/running/lists.py writes.
template <typename T>
class TensorDesc {
public:
    void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
    uint64_t GetDim() const { return uint32_t(head_); }
    uint64_t GetIndex() const { return head_ >> 32; }
    uint64_t GetShape(uint32_t axis) const { return shape_[axis]; }
    T* GetDataPtr() const { return data_; }
    GlobalTensor<T> GetDataObj() const {
        uint64_t size = 1;
        for (uint32_t axis = 0; axis < GetDim(); axis++) size *= shape_[axis];
        GlobalTensor<T> tensor;
        tensor.SetGlobalBuffer(data_, size);
        return tensor;
    }

private:
    friend class ListTensorDesc;
    uint64_t head_ = 0, *shape_ = nullptr;
    T* data_ = nullptr;
};

class ListTensorDesc {
public:
    ListTensorDesc() = default;
    ListTensorDesc(void* table, uint32_t = 0, uint32_t = 0) { Init(table); }
    void Init(void* table, uint32_t = 0, uint32_t = 0) {
        first_ = static_cast<uint64_t*>(table) + 1;
        addresses_ = first_ - 1 + first_[-1] / sizeof(uint64_t);
    }
    uint32_t GetSize() const {
        uint32_t size = 0;
        for (const uint64_t* head = first_; head < addresses_; head = after(head)) size++;
        return size;
    }
    template <typename T>
    T* GetDataPtr(uint32_t index, VIZKIT_SITE) const {
        if (index >= GetSize()) vizkit::fail("index < GetSize()", site);
        return reinterpret_cast<T*>(addresses_[index]);
    }
    template <typename T>
    void GetDesc(TensorDesc<T>& desc, uint32_t index, VIZKIT_SITE) const {
        desc.data_ = GetDataPtr<T>(index, site);
        const uint64_t* head = first_;
        while (index--) head = after(head);
        desc.head_ = *head;
        if (desc.shape_) std::memcpy(desc.shape_, head + 1, desc.GetDim() * sizeof(uint64_t));
    }

private:
    static const uint64_t* after(const uint64_t* head) { return head + 1 + (uint32_t(*head) ? uint32_t(*head) : 1); }
    const uint64_t *first_ = nullptr, *addresses_ = nullptr;
};

template <typename T>
constexpr float ToFloat(const T& value) { return value; }
constexpr bfloat16_t ToBfloat16(float value) {
    return value == value ? bfloat16_t(value) : __builtin_bit_cast(bfloat16_t, uint16_t(0x7FFF));
}
constexpr float Cast(const bfloat16_t& value) { return value; }
constexpr bfloat16_t Cast(float value) { return ToBfloat16(value); }
template <typename From, typename To, RoundMode mode>
To ScalarCast(From value, VIZKIT_SITE) {
    const int64_t bits = vizkit::call(site, "cast_scalar", value, vizkit::Dtype<To>{}, VIZKIT_MEMBER(RoundMode, mode)).value;
    To result;
    std::memcpy(&result, &bits, sizeof result);
    return result;
}

}  // namespace AscendC

template <typename T, typename U, typename = std::enable_if_t<std::is_arithmetic_v<T> && std::is_arithmetic_v<U>>>
constexpr auto min(T left, U right) { return right < left ? right : left; }
template <typename T, typename U, typename = std::enable_if_t<std::is_arithmetic_v<T> && std::is_arithmetic_v<U>>>
constexpr auto max(T left, U right) { return left < right ? right : left; }

namespace AscendC::Std {
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::false_type, std::true_type;
using std::is_floating_point, std::is_floating_point_v, std::is_integral, std::is_integral_v, std::is_same, std::is_same_v;
// With a NaN, or with zeros of both signs, these give their second argument.
template <typename T, typename U>
constexpr auto min(const T& left, const U& right) { return left < right ? left : right; }
template <typename T, typename U>
constexpr auto max(const T& left, const U& right) { return left > right ? left : right; }
}  // namespace AscendC::Std
