// The special registers, the scalar unit's bit counts, and printing a tensor.
#pragma once

namespace vizkit {

template <typename T>
T from_bits(int64_t bits) {
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

}  // namespace vizkit

// The register as it is. Its low bytes are the sum.
inline int64_t get_acc_val(VIZKIT_SITE) { return vizkit::call(site, "acc_bits", nullptr).value; }

namespace AscendC {

template <typename T = int64_t>
T GetAccVal(VIZKIT_SITE) {
    if constexpr (std::is_integral_v<T>) return get_acc_val(site);
    else return vizkit::from_bits<T>(vizkit::call(site, "acc_bits", vizkit::Dtype<T>{}).value);
}
template <typename T = int64_t>
T GetReduceRepeatSumSpr(VIZKIT_SITE) { return GetAccVal<T>(site); }
template <typename T>
void GetReduceMaxMinCount(T& value, T& index, VIZKIT_SITE) {
    const int64_t both = vizkit::call(site, "extreme_bits", vizkit::Dtype<T>{}).value;
    value = vizkit::from_bits<T>(both), index = vizkit::from_bits<T>(both >> 32);
}
template <typename T>
void GetReduceMaxMinCount(T& value, VIZKIT_SITE) {
    T index;
    GetReduceMaxMinCount(value, index, site);
}
template <typename T>
void GetReduceRepeatMaxMinSpr(T& value, T& index, VIZKIT_SITE) { GetReduceMaxMinCount(value, index, site); }
template <typename T>
void GetReduceRepeatMaxMinSpr(T& value, VIZKIT_SITE) { GetReduceMaxMinCount(value, site); }

template <typename T>
void SetCmpMask(const LocalTensor<T>& src, VIZKIT_SITE) { vizkit::call(site, "set_cmp_mask", src); }
template <typename T>
void GetCmpMask(const LocalTensor<T>& dst, VIZKIT_SITE) { vizkit::call(site, "get_cmp_mask", dst); }
template <typename T, bool isSetMask = true>
void Compare(const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode, vizkit::Mask mask,
             const BinaryRepeatParams& strides, VIZKIT_SITE) {
    vizkit::call(site, "compare", src0, src1, VIZKIT_MEMBER(CMPMODE, mode), mask.words(sizeof(T)), strides, isSetMask);
}
template <typename T, typename U>
void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, int64_t repeats,
            const BinaryRepeatParams& strides, VIZKIT_SITE) {
    vizkit::call(site, "select", dst, bits, src0, repeats, strides);
}
template <typename T, SELMODE mode>
void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, int64_t repeats,
            const BinaryRepeatParams& strides, VIZKIT_SITE) {
    vizkit::call(site, "select", dst, src0, src1, repeats, strides, VIZKIT_MEMBER(SelMode, mode));
}

template <int bit>
int64_t GetBitCount(uint64_t value) { return __builtin_popcountll(bit ? value : ~value); }
template <int bit>
int64_t ScalarGetCountOfValue(uint64_t value) { return GetBitCount<bit>(value); }
template <int bit>
int64_t GetSFFValue(uint64_t value) { return __builtin_ffsll(bit ? value : ~value) - 1; }
template <int bit>
int64_t ScalarGetSFFValue(uint64_t value) { return GetSFFValue<bit>(value); }
inline int64_t CountLeadingZero(uint64_t value) { return value ? __builtin_clzll(value) : 64; }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
inline int64_t CountBitsCntSameAsSignBit(int64_t value) {
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}
template <typename From, typename To, RoundMode mode>
To Cast(From value, VIZKIT_SITE) { return ScalarCast<From, To, mode>(value, site); }

template <typename T, template <typename> class Tensor>
void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t count, const ShapeInfo& shape = {}, VIZKIT_SITE) {
    vizkit::call(site, "dump_tensor", tensor, desc, count, shape);
}
template <typename T, template <typename> class Tensor>
void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t desc, uint32_t offset, uint32_t count, VIZKIT_SITE) {
    vizkit::call(site, "dump_acc_chk_point", tensor, desc, offset, count);
}

}  // namespace AscendC
