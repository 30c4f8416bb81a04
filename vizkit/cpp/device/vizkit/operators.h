// dst = a + b and the like, on whole tensors. The assignment runs the instruction.
#pragma once

namespace vizkit {

template <typename T>
struct Operation {
    const char* name;
    AscendC::LocalTensor<T> left, right;
    int lanes_each = 1;
    AscendC::CMPMODE mode = {};

    template <typename U>
    void into(const AscendC::LocalTensor<U>& dst) const {
        if (name) call(Site::of_caller(), name, dst, left, right, dst.GetSize() * lanes_each);
        else call(Site::of_caller(), "compare", dst, left, right, VIZKIT_MEMBER(CMPMODE, mode), left.GetSize());
    }
};

// An A2 runs And and Or on 16-bit lanes, so these operators double the count for wider ones.
template <typename T>
constexpr int bitwise_lanes = __NPU_ARCH__ == 2201 && sizeof(T) == 4 ? 2 : 1;

}  // namespace vizkit

namespace AscendC {

#define VIZKIT_OPERATOR(sign, name, ...)                                                              \
    template <typename T>                                                                             \
    vizkit::Operation<T> operator sign(const LocalTensor<T>& left, const LocalTensor<T>& right) {     \
        return {name, left, right, __VA_ARGS__};                                                      \
    }
VIZKIT_OPERATOR(+, "add", 1)
VIZKIT_OPERATOR(-, "sub", 1)
VIZKIT_OPERATOR(*, "mul", 1)
VIZKIT_OPERATOR(/, "div", 1)
VIZKIT_OPERATOR(&, "bitwise_and", vizkit::bitwise_lanes<T>)
VIZKIT_OPERATOR(|, "bitwise_or", vizkit::bitwise_lanes<T>)
VIZKIT_OPERATOR(<, nullptr, 1, CMPMODE::LT)
VIZKIT_OPERATOR(>, nullptr, 1, CMPMODE::GT)
VIZKIT_OPERATOR(<=, nullptr, 1, CMPMODE::LE)
VIZKIT_OPERATOR(>=, nullptr, 1, CMPMODE::GE)
VIZKIT_OPERATOR(==, nullptr, 1, CMPMODE::EQ)
VIZKIT_OPERATOR(!=, nullptr, 1, CMPMODE::NE)

}  // namespace AscendC
