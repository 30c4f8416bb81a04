// Vector instructions that work lane by lane, each in its count form and its repeat form.
// Counts and repeats are passed on at full width, so that the simulator can report what does not fit.
#pragma once

namespace AscendC {

#define VIZKIT_UNPACK(...) __VA_ARGS__
#define VIZKIT_FORMS(Name, name, Strides, typenames, parameters, ...)                                             \
    template <VIZKIT_UNPACK typenames, bool isSetMask = true>                                                     \
    void Name(VIZKIT_UNPACK parameters, int64_t count, VIZKIT_SITE) {                                             \
        vizkit::call(site, name, __VA_ARGS__, count, nullptr, nullptr, isSetMask);                                \
    }                                                                                                             \
    template <VIZKIT_UNPACK typenames, bool isSetMask = true>                                                     \
    void Name(VIZKIT_UNPACK parameters, vizkit::Mask mask, int64_t repeats, const Strides& strides, VIZKIT_SITE) { \
        vizkit::call(site, name, __VA_ARGS__, mask.words(sizeof(T)), repeats, strides, isSetMask);                \
    }

#define VIZKIT_BINARY(Name, name)                                     \
    VIZKIT_FORMS(Name, name, BinaryRepeatParams, (typename T),        \
                 (const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1), dst, src0, src1)
VIZKIT_BINARY(Add, "add")
VIZKIT_BINARY(Sub, "sub")
VIZKIT_BINARY(Mul, "mul")
VIZKIT_BINARY(Div, "div")
VIZKIT_BINARY(Max, "max")
VIZKIT_BINARY(Min, "min")
VIZKIT_BINARY(And, "bitwise_and")
VIZKIT_BINARY(Or, "bitwise_or")
VIZKIT_BINARY(AddRelu, "add_relu")
VIZKIT_BINARY(SubRelu, "sub_relu")
VIZKIT_BINARY(FusedMulAdd, "fused_mul_add")
VIZKIT_BINARY(FusedMulAddRelu, "fused_mul_add_relu")
VIZKIT_BINARY(MulAddRelu, "fused_mul_add_relu")
VIZKIT_FORMS(MulAddDst, "mul_add_dst", BinaryRepeatParams, (typename T, typename U),
             (const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1), dst, src0, src1)

#define VIZKIT_UNARY(Name, name)                                                                                      \
    VIZKIT_FORMS(Name, name, UnaryRepeatParams, (typename T), (const LocalTensor<T>& dst, const LocalTensor<T>& src), \
                 dst, src)
VIZKIT_UNARY(Exp, "exp")
VIZKIT_UNARY(Ln, "ln")
VIZKIT_UNARY(Abs, "abs")
VIZKIT_UNARY(Sqrt, "sqrt")
VIZKIT_UNARY(Rsqrt, "rsqrt")
VIZKIT_UNARY(Relu, "relu")
VIZKIT_UNARY(Reciprocal, "reciprocal")
VIZKIT_UNARY(Not, "bitwise_not")

#define VIZKIT_WITH_SCALAR(Name, name)                               \
    VIZKIT_FORMS(Name, name, UnaryRepeatParams, (typename T),        \
                 (const LocalTensor<T>& dst, const LocalTensor<T>& src, vizkit::Same<T> scalar), dst, src, scalar)
VIZKIT_WITH_SCALAR(Adds, "adds")
VIZKIT_WITH_SCALAR(Muls, "muls")
VIZKIT_WITH_SCALAR(Maxs, "maxs")
VIZKIT_WITH_SCALAR(Mins, "mins")
VIZKIT_WITH_SCALAR(LeakyRelu, "leaky_relu")
VIZKIT_WITH_SCALAR(ShiftLeft, "shift_left")
VIZKIT_WITH_SCALAR(ShiftRight, "shift_right")
template <typename T, bool isSetMask = true>
void ShiftRight(const LocalTensor<T>& dst, const LocalTensor<T>& src, vizkit::Same<T> scalar, vizkit::Mask mask,
                int64_t repeats, const UnaryRepeatParams& strides, bool rounds, VIZKIT_SITE) {
    vizkit::call(site, "rounding_shift", rounds, dst, src, scalar, mask.words(sizeof(T)), repeats, strides, isSetMask);
}
VIZKIT_FORMS(Axpy, "axpy", UnaryRepeatParams, (typename T, typename U),
             (const LocalTensor<T>& dst, const LocalTensor<U>& src, vizkit::Same<U> scalar), dst, src, scalar)

VIZKIT_FORMS(Cast, "cast", UnaryRepeatParams, (typename T, typename U),
             (const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode), dst, src,
             VIZKIT_MEMBER(RoundMode, mode))

#define VIZKIT_COMPARE_SCALAR(Name)                                                                          \
    VIZKIT_FORMS(Name, "compare_scalar", UnaryRepeatParams, (typename T, typename U),                        \
                 (const LocalTensor<U>& dst, const LocalTensor<T>& src, vizkit::Same<T> scalar, CMPMODE mode), \
                 dst, src, scalar, VIZKIT_MEMBER(CMPMODE, mode))
VIZKIT_COMPARE_SCALAR(CompareScalar)
VIZKIT_COMPARE_SCALAR(Compares)
VIZKIT_FORMS(Compare, "compare", BinaryRepeatParams, (typename T, typename U),
             (const LocalTensor<U>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, CMPMODE mode),
             dst, src0, src1, VIZKIT_MEMBER(CMPMODE, mode))

#define VIZKIT_SELECT(Other)                                                                                           \
    VIZKIT_FORMS(                                                                                                      \
        Select, "select", BinaryRepeatParams, (typename T, typename U),                                                \
        (const LocalTensor<T>& dst, const LocalTensor<U>& bits, const LocalTensor<T>& src0, Other src1, SELMODE mode), \
        dst, bits, src0, src1, VIZKIT_MEMBER(SelMode, mode))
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
