// Vector instructions that work lane by lane, and whose signatures are not ordinary ones.
// Counts and repeats are passed on at full width, so that the simulator can report what does not fit.
#pragma once

namespace AscendC {

#define VIZKIT_SELECT(Other)                                                                                      \
    template <typename T, typename U, bool isSetMask = true>                                                      \
    void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, Other src1,    \
                SELMODE mode, int64_t count, VIZKIT_SITE) {                                                       \
        vizkit::call(site, "select", dst, bits, src0, src1, VIZKIT_MEMBER(SelMode, mode), count);                 \
    }                                                                                                             \
    template <typename T, typename U, bool isSetMask = true>                                                      \
    void Select(const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, Other src1,    \
                SELMODE mode, vizkit::Mask mask, int64_t repeats, const BinaryRepeatParams& strides, VIZKIT_SITE) { \
        vizkit::call(site, "select", dst, bits, src0, src1, VIZKIT_MEMBER(SelMode, mode), mask.words(sizeof(T)),  \
                     repeats, strides);                                                                           \
    }
VIZKIT_SELECT(const LocalTensor<T>&)
VIZKIT_SELECT(vizkit::Same<T>)

template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, vizkit::Same<T> scalar, int64_t count, VIZKIT_SITE) {
    vizkit::call(site, "duplicate", dst, scalar, count);
}
template <typename T, bool isSetMask = true>
void Duplicate(const LocalTensor<T>& dst, vizkit::Same<T> scalar, vizkit::Mask mask, int64_t repeats,
               int64_t blockStride, int64_t repeatStride, VIZKIT_SITE) {
    vizkit::call(site, "duplicate", dst, scalar, mask.words(sizeof(T)), repeats, blockStride, repeatStride, isSetMask);
}

template <typename T, bool isSetMask = true>
void Copy(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, VIZKIT_SITE) {
    vizkit::call(site, "copy", dst, src, count);
}

template <typename T, bool = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, VIZKIT_SITE) { vizkit::call(site, "log", dst, src); }
template <typename T, bool = false>
void Log(const LocalTensor<T>& dst, const LocalTensor<T>& src, int64_t count, VIZKIT_SITE) {
    vizkit::call(site, "log", dst, src, count);
}

}  // namespace AscendC
