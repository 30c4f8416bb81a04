// How a library call passes its shapes and its plain structs to the simulator, and how it takes the free UB.
#pragma once

#include "row_parameters.h"

namespace vizkit {

struct Sizes {
    const uint32_t* sizes;
    int64_t length;
    void pack(Words& words) const {
        words.put(LIST, length);
        for (int64_t axis = 0; axis < length; axis++) words.add(sizes[axis]);
    }
};

template <typename Pack>
struct PackedBy {
    Pack pack;
};
template <typename Pack>
PackedBy(Pack) -> PackedBy<Pack>;
#define VIZKIT_FIELDS(name, ...) vizkit::PackedBy{[&](vizkit::Words& words) { words.make(name, __VA_ARGS__); }}

}  // namespace vizkit

namespace AscendC {

template <typename T, TPosition>
bool PopStackBuffer(LocalTensor<T>& tensor, VIZKIT_SITE) {
    tensor = LocalTensor<T>(vizkit::call(site, "adv.pop_stack_buffer"));
    return true;
}

}  // namespace AscendC
