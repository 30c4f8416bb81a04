// Vector calls that are not modelled. They compile and are refused when reached, so a kernel's other branches run.
#pragma once

namespace vizkit {

struct Anything {
    template <typename... Values>
    Anything(const Values&...) {}
};

}  // namespace vizkit

namespace AscendC {

#define VIZKIT_REFUSED(Result, Name, what, ...)      \
    template <typename T = uint64_t, auto...>        \
    Result Name(__VA_ARGS__) {                       \
        vizkit::call(site, "refuse", what);          \
        return Result();                             \
    }
#define VIZKIT_ANY vizkit::Anything = {}
#define VIZKIT_UNMODELLED(Result, Name)                                                                         \
    VIZKIT_REFUSED(Result, Name, #Name, VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, VIZKIT_ANY, \
                   VIZKIT_ANY, VIZKIT_ANY, VIZKIT_SITE)

VIZKIT_UNMODELLED(void, Gatherb)
VIZKIT_UNMODELLED(void, Scatter)
VIZKIT_UNMODELLED(void, RepeatReduceSum)
VIZKIT_UNMODELLED(void, CastDeq)
VIZKIT_UNMODELLED(void, AddDeqRelu)
VIZKIT_UNMODELLED(void, AddReluCast)
VIZKIT_UNMODELLED(void, SubReluCast)
VIZKIT_UNMODELLED(void, MulCast)
VIZKIT_UNMODELLED(void, GetCmpMask)
VIZKIT_UNMODELLED(void, SetCmpMask)
VIZKIT_UNMODELLED(void, DumpTensor)
VIZKIT_UNMODELLED(T, GetAccVal)
VIZKIT_UNMODELLED(T, GetReduceRepeatSumSpr)
VIZKIT_UNMODELLED(int64_t, GetSystemCycle)

struct GatherRepeatParams {
    uint8_t dstBlkStride = 1, dstRepStride = 8;
};
enum class TransposeType : uint8_t { TRANSPOSE_ND2ND_B16, TRANSPOSE_NCHW2NHWC, TRANSPOSE_NHWC2NCHW };
struct TransposeParamsExt {
    uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
    TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

VIZKIT_REFUSED(void, Transpose, "Transpose with TransposeParamsExt", const LocalTensor<T>&, const LocalTensor<T>&,
               const LocalTensor<uint8_t>&, const TransposeParamsExt&, VIZKIT_SITE)
VIZKIT_REFUSED(void, Compare, "Compare into the compare-mask register", const LocalTensor<T>&, const LocalTensor<T>&,
               CMPMODE, vizkit::Mask, const BinaryRepeatParams&, VIZKIT_SITE)

}  // namespace AscendC
