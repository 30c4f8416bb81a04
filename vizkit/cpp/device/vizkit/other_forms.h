// The less usual forms of vector calls, and the library's inner layer, which kernels call with raw addresses.
#pragma once

namespace AscendC {

template <typename T, bool isSetMask = true>
void RepeatReduceSum(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t repeats, int64_t mask,
                     int64_t dstBlkStride, int64_t srcBlkStride, int64_t dstRepStride, int64_t srcRepStride,
                     VIZKIT_SITE) {
    vizkit::call(site, "repeat_reduce_sum", dst, src, repeats, mask, dstBlkStride, srcBlkStride, dstRepStride,
                 srcRepStride, isSetMask);
}

#define VIZKIT_CAST_DEQ(Name)                                                                                     \
    template <typename T, typename U, bool = true, bool = true>                                                   \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, int64_t count, VIZKIT_SITE) {                 \
        vizkit::call(site, "cast_deq", dst, src, count);                                                          \
    }                                                                                                             \
    template <typename T, typename U, bool isSetMask = true, bool = true, bool = true>                            \
    void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, vizkit::Mask mask, int64_t repeats,           \
              const UnaryRepeatParams& strides, VIZKIT_SITE) {                                                    \
        vizkit::call(site, "cast_deq", dst, src, mask.words(sizeof(U)), repeats, strides, isSetMask);             \
    }
VIZKIT_CAST_DEQ(CastDeq)
VIZKIT_CAST_DEQ(CastDequant)

enum class TransposeType : uint8_t {
    TRANSPOSE_TYPE_NONE, TRANSPOSE_NZ2ND_0213, TRANSPOSE_NZ2NZ_0213, TRANSPOSE_NZ2NZ_012_WITH_N,
    TRANSPOSE_NZ2ND_012_WITH_N, TRANSPOSE_NZ2ND_012_WITHOUT_N, TRANSPOSE_NZ2NZ_012_WITHOUT_N, TRANSPOSE_ND2ND_ONLY,
    TRANSPOSE_ND_UB_GM, TRANSPOSE_GRAD_ND_UB_GM, TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW
};
struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
    constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
        : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}
    VIZKIT_STRUCT(TransposeParamsExt, nSize, cSize, hSize, wSize, transposeType)
};
template <typename T>
void Transpose(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& scratch,
               const TransposeParamsExt& params, VIZKIT_SITE) {
    vizkit::call(site, "transpose", dst, src, scratch, params);
}

template <typename T>
void TransDataTo5HDImpl(T* const* dst, T* const* src, const TransDataTo5HDParams& params, VIZKIT_SITE) {
    uint64_t to[16], from[16];
    for (int at = 0; at < 16; at++) to[at] = uint32_t(uint64_t(dst[at])), from[at] = uint32_t(uint64_t(src[at]));
    TransDataTo5HD<T>(to, from, params, site);
}
template <typename T>
void DataCopyUB2GMImpl(T* dst, T* src, const DataCopyParams& bursts, VIZKIT_SITE) {
    GlobalTensor<T> target;
    target.SetGlobalBuffer(dst);
    DataCopy(target, LocalTensor<T>({vizkit::BY_ADDRESS, uint32_t(uint64_t(src)), 0}), bursts, site);
}
template <typename T>
void DataCopyGM2UBImpl(T* dst, T* src, const DataCopyParams& bursts, VIZKIT_SITE) {
    GlobalTensor<T> source;
    source.SetGlobalBuffer(src);
    DataCopy(LocalTensor<T>({vizkit::BY_ADDRESS, uint32_t(uint64_t(dst)), 0}), source, bursts, site);
}
inline int64_t GetBlockIdxImpl() { return GetBlockIdx(); }

}  // namespace AscendC
